#lang ml
let p = print_endline
let pi n = print_int n; print_newline ()
let () = pi (- 2 * 3); pi (2 - -3); pi (- (2) + 1); pi (1 - 2 - 3); pi (2 lsl 1 lsl 2); pi (-7 / 2); pi (-7 mod 2)
let () = print_float (-. 2. ** 2.); print_float (2. ** -1.); print_float (1e3 +. 1_0.5); print_newline ()
let () = pi 0x7F; pi 0b101; pi 0o17; pi 1_000; pi max_int; pi min_int; pi (-4611686018427387904); pi (max_int + 1); pi (min_int / -1)
let () = if true then p "a" else p "b"; p "c"
let () = if false then p "a"; p "d"
let x = if true then 1, 2 else 3, 4
let f x = match x with 0 -> "z" | _ -> begin match x with 1 -> "o" | _ -> "m" end
let g = function | 'a' .. 'z' | 'A' .. 'Z' -> 1 | '0' .. '9' -> 2 | '\n' | '\t' | '\\' | '\'' | '\000' | '\xff' -> 3 | _ -> 4
let () = List.iter (fun c -> print_int (g c)) ['a'; 'Z'; '5'; '\n'; '\255'; '?';]; print_newline ()
let r = ref 0;;
r := !r + 1;;
let a = [| 1; 2; 3; |];;
a.(0) <- a.(1) + a.(2); pi a.(0);;
let x = 1 in let y = 2 in pi (x + y);;
for i = 3 downto 1 do print_int i done; print_newline ();;
for i = max_int - 1 to max_int do pi i done;;
type r = { mutable a : int; b : r option; }
let v = { a = 1; b = Some { a = 2; b = None }; }
let () = match v with { b = Some { a; _ }; _ } -> pi a | { b = None; } -> ()
let () = v.a <- if true then 5 else 6; pi v.a
let h (a, b) (c : int) { a = d } () = a + b + c + d
let () = pi (h (1, 2) 3 v ())
let () = pi (1 + if true then 2 else 3 + 4); pi (1 + let x = 2 in x * 3); pi (2 * match 1 with 1 -> 5 | _ -> 6)
let () = ignore (List.map (fun x -> x, x) [1]); pi @@ 1 + 2; [1; 2] |> List.length |> pi
let ( +! ) a b = a * 10 + b and ( ^^ ) a b = a ^ "-" ^ b and ( !! ) x = x + 1 and ( <|> ) a b = max a b
let () = pi (1 +! 2 +! 3); p ("a" ^^ "b" ^^ "c"); pi !!3; pi (1 <|> 2); pi (( * ) 2 3)
(* nested (* comment "with *) string" *) and ' quote '"' *)
let s = "tab\there \065 \x41 \
         continued \"q\" é"
let () = p s; pi (String.length s); p (String.escaped s)
let q = {|raw "string" \n|}
let () = p q; p {id|a |} b|id}
let () = begin end; (); begin p "x"; end
let rec len : int list -> int = function [] -> 0 | _ :: t -> 1 + len t
let k (x : int) : int = x
let _ = fun (x : int) : int -> x
let () = let open List in pi (length (rev [1; 2])); pi List.(length [1]); pi (List.length List.[1; 2; 3])
let () = let a, b = 1, 2 and c = 3 in pi (a + b + c)
let () = let (_ : int) = 3 in let _x = 4 in pi _x
let () = try raise Not_found with | Exit -> () | Not_found | End_of_file -> p "nf"
let () = match [1; 2] with [] | [_] -> () | a :: b :: _ when a < b -> p "lt" | _ -> ()
let () = match -1, -2.5 with -1, -2.5 -> p "neg" | _ -> ()
let () = match Some (Some 1) with Some Some x -> pi x | _ -> ()
let () = match (1, 2), 3 with (a, _ as q), c -> pi (a + snd q + c)
let f' x' = x' + 1
let () = pi (f' 1); pi (f' (-1)); let f = 5 in pi (f -1)
let () = while false do () done; assert (1 = 1); assert true
exception E of int * string
let () = try raise (E (1, "a")) with E (n, s) -> pi n; p s
type w = | A | B
let () = pi (if 1 < 2 && 2 < 3 || false then 1 else 0)
let () = pi (1 :: [] @ [2] |> List.length)
let () = let r = ref (ref 1) in !r := 2; pi ! !r
let () = let m = [|[|1|]|] in m.(0).(0) <- 7; pi m.(0).(0); print_char "abc".[1]; print_newline ()
module X = struct let a = 1;; let b = 2;; pi a end
module Y : sig end = struct end
module Z = (X : sig val a : int end)
module type T = sig type t val x : t end
let rec ones = 1 :: ones
let () = pi (List.hd (List.tl ones))
let () = for _i = 1 to 2 do print_string "." done; print_newline ()
