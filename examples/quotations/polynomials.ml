#lang ml
#load "support/polynomial.ml";;

(* $x is this x. The polynomial's own variable cannot capture it. *)
let x = 100
let f = <:poly< 3 x^2 + 2 x + $x >>

let () = List.iter (fun n -> Printf.printf "%d\n" (f n)) [0; 1; 10]
