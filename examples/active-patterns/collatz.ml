#lang ml
let (|Even|Odd|) n = if n mod 2 = 0 then Even (n / 2) else Odd n
let (|Number|_|) = int_of_string_opt

let rec steps = function
  | 1 -> 0
  | Even half -> 1 + steps half
  | Odd n -> 1 + steps (3 * n + 1)

let describe = function
  | Number n when n > 0 -> Printf.sprintf "%d takes %d steps" n (steps n)
  | text -> text ^ " is no place to start"

let () = List.iter (fun s -> print_endline (describe s)) ["6"; "27"; "zero"]
