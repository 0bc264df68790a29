#lang ml
let pi n = print_int n; print_char ' '
let add a b = a + b
let () = let r = ref 1 in let f = add !r in r := 10; pi (f 0); pi !r
let () = let r = ref 1 in let g () = incr r; !r in pi (g ()); pi (g ()); pi !r
let () = let fs = ref [] in for i = 1 to 3 do let r = ref i in fs := (fun () -> r := !r * 2; !r) :: !fs done; List.iter (fun f -> pi (f ()); pi (f ())) !fs
let () = let r = ref 1 in (match !r with x -> r := 5; pi x); let y = !r in incr r; pi y
let () = let r = ref 1 in (match !r, 2 with (x, _) when (r := 7; false) -> pi x | (y, _) -> pi y)
let () = let r = ref 0 in (try r := 1; raise Exit with Exit -> pi !r); r.contents <- 4; pi !r
let () = let r = ref 0 in let ( ! ) x = x.contents + 1 in pi !r
let () = let r = ref 0 in let s = r in incr s; pi !r; List.iter (( := ) r) [8]; pi !r
let () = let r = ref 3 in !r |> (fun x -> r := 9; pi x); let r = ref (!r + 1) in pi !r
let () = let r = ref succ in pi (!r 1); r := pred; pi (!r 1)
let () = let a = ref 1 and b = ref 2 in let a', b' = !b, !a in a := a'; b := b'; pi !a; pi !b
let () = let i = ref 0 in let n = ref 3 in for k = !i to !n do decr n; incr i; pi k done
let () = let ref x = [x] in let r = ref 1 in pi (List.hd r)
let () = let r = ref 1 in pi (max !r 0 + abs !r); pi (compare !r 2)
type m = { mutable v : int }
let () = let m = { v = 1 } in match m with { v } -> m.v <- 2; pi v
let () = match 1, 2 with (a, _) as p when a > 1 -> pi (fst p) | p -> pi (snd p)
let () = let x = 1 in let x = x + 1 and y = x in pi x; pi y
let () = let a, b = 1, 2 in let a, b = b, a in match b, a with a, b -> pi a; pi b
let f = function (x, 0) | (0, x) -> x | (x, y) -> x * y
let () = pi (f (3, 0)); pi (f (0, 4)); pi (f (2, 5))
let g a b = match a, b with (x, 0) | (0, x) -> x | (y, x) when x > y -> y | _ -> -1
let () = pi (g 3 0); pi (g 0 4); pi (g 2 5); pi (g 5 2)
type big = A | B of int | C | D of int * int | E | F of string | G | H | I of big | J
let h = function A -> 0 | B n -> n | C | E -> 2 | D (a, b) -> a + b | F "x" -> 5 | G | H -> 7 | I (I _) -> 8 | I J -> 9 | _ -> -1
let () = List.iter (fun x -> pi (h x)) [A; B 1; C; D (1, 2); E; F "x"; F "y"; G; H; I (I A); I J; I A; J]
let k = function 0 -> 0 | 1 | 2 | 3 -> 1 | 5 -> 2 | -7 -> 3 | 100 -> 4 | 101 -> 5 | 4611686018427387903 -> 6 | 9 -> 7 | 11 -> 8 | _ -> -1
let () = List.iter (fun x -> pi (k x)) [0; 1; 3; 4; 5; -7; -8; 100; 101; 102; max_int; min_int; 9; 10; 11]
let vector = 1 and quote = 2 and void = 3 and t1 = 4 and values = 5 and lambda = 6 and run_phrase = 7 and eof = 8
let () = let cons = (vector, quote) and car = [void; t1] in pi (fst cons + List.hd car + values + lambda + eof)
exception E of int
let e1 = E 1
exception E of string
let () = (match e1 with E s -> print_string s | _ -> print_string "old"); print_newline ()
let rec deep n = if n = 0 then 0 else 1 + deep (n - 1)
let () = pi (deep 100000)
let rec loop n = if n > 0 then (match n with 1 -> loop 0 | _ -> let m = n - 1 in m |> loop)
let () = loop 1000000; print_newline ()
