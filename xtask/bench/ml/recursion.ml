#lang ml
(* Calls of known functions on integers. *)

let rec fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)

let rec tak x y z = if y >= x then z else tak (tak (x - 1) y z) (tak (y - 1) z x) (tak (z - 1) x y)

let rec gcd a b = if b = 0 then a else gcd b (a mod b)

let queens size =
  let rec is_safe column distance = function
    | [] -> true
    | other :: rest ->
      other <> column && abs (other - column) <> distance && is_safe column (distance + 1) rest
  in
  let rec place row placed =
    if row = size then 1
    else
      let rec each column count =
        if column = size then count
        else if is_safe column 1 placed then each (column + 1) (count + place (row + 1) (column :: placed))
        else each (column + 1) count
      in
      each 0 0
  in
  place 0 []

let rec coprime n count = if n = 0 then count else coprime (n - 1) (if gcd n 720720 = 1 then count + 1 else count)

let () = Printf.printf "%d %d %d %d\n" (fib 35) (tak 27 18 9) (queens 10) (coprime 500000 0)
