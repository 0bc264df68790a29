#lang ml
type shape = Dot | Line of int | Box of int * int | Ring of float
type 'a tree = Leaf | Node of 'a forest and 'a forest = 'a tree list
type point = { x : int; mutable y : float }
exception Stop of point * shape list
module type S = sig type t type u = t list val make : int -> t val all : u exception E of t
  module Inner : sig val get : t -> int end end
module M : S = struct
  type t = int type u = t list let make n = n let all = [1; 2] exception E of t
  module Inner = struct let get n = n * 2 end end
let kind = function 'a' .. 'z' | '_' -> 1 | '0' .. '9' -> 2 | _ -> 3
let say b = print_string (if b then "y" else "n")
let () =
  List.iter say [Line 9 < Box (0, 0); Box (1, 2) < Ring 0.; Dot < Line 0; [|9|] < [|0; 0|]; [1; 2] < [2];
    Some 1 > None; "ab" < "b"; (1, "a") = (1, "a"); max_int + 1 = min_int; Not_found = Not_found];
  print_newline ();
  Printf.printf "%d %d %d %x %5.2f|%-4d|%+d|%04d|%g %g %e\n" (max_int * 3) (-7 / 2) (-7 mod 2) (-1) 3.14159 7 7 (-7) 1e-5 100. 12.5;
  Printf.printf "%d %d %d\n" (1 lsl 62) (-1 lsr 1) (List.fold_left (fun n c -> n * 10 + kind c) 0 ['q'; '5'; '_'; 'Z']);
  print_endline (try string_of_int [|1|].(2) with Invalid_argument m -> m);
  print_endline (try string_of_int (1 / 0) with Division_by_zero -> "zero");
  print_int (try raise (M.E (M.make 4)) with M.E t -> M.Inner.get t + List.length M.all);
  let b = Buffer.create 1 in
  Buffer.add_string b "abc"; Buffer.clear b; Buffer.add_char b 'd';
  Printf.printf " %s %d\n" (Buffer.contents b) (Buffer.length b);
  let p = { x = 1; y = -. 2. } in
  let q = { p with x = 2 } in
  q.y <- q.y ** 2.;
  for i = 2 downto 1 do print_float (p.y *. float_of_int i); print_char ' ' done;
  if q.x = 2 then print_float q.y; print_newline ();
  let add3 a b c = a + b + c in
  let open List in
  iter print_int (map2 (add3 1) [1; 2] [3; 4] |> sort (fun a b -> b - a));
  let t = Hashtbl.create 1 in
  Hashtbl.replace t ("k", [1]) 5;
  print_int (Hashtbl.find t (String.sub "ok" 1 1, [1]));
  print_endline String.(concat "-" (split_on_char ',' "a,,b"))
