#lang ml
(* Hash tables, strings and exceptions as control flow. *)

let lengths = Hashtbl.create 1024

let rec collatz n =
  if n = 1 then 1
  else
    try Hashtbl.find lengths n
    with Not_found ->
      let length = 1 + collatz (if n land 1 = 0 then n / 2 else 3 * n + 1) in
      Hashtbl.replace lengths n length;
      length

let paths size =
  let known = Hashtbl.create 1024 in
  let rec from x y =
    if x = 0 || y = 0 then 1
    else
      match Hashtbl.find_opt known (x, y) with
      | Some count -> count
      | None ->
        let count = (from (x - 1) y + from x (y - 1)) mod 1000003 in
        Hashtbl.replace known (x, y) count;
        count
  in
  from size size

let text count =
  let buffer = Buffer.create 16 in
  for n = 1 to count do
    Buffer.add_string buffer (Printf.sprintf "w%d" (n * n mod 5003));
    Buffer.add_char buffer ' '
  done;
  Buffer.contents buffer

let commonest text =
  let counts = Hashtbl.create 1024 and best = ref (0, "") in
  String.split_on_char ' ' (String.uppercase_ascii text)
  |> List.iter (fun word ->
      let count = 1 + (try Hashtbl.find counts word with Not_found -> 0) in
      Hashtbl.replace counts word count;
      best := max !best (count, word));
  snd !best

let is_prime n =
  try
    for divisor = 2 to int_of_float (sqrt (float_of_int n)) do
      if n mod divisor = 0 then raise Exit
    done;
    true
  with Exit -> false

let () =
  let longest = ref 0 and primes = ref 0 in
  for n = 1 to 150000 do longest := max !longest (collatz n) done;
  for n = 2 to 300000 do if is_prime n then incr primes done;
  Printf.printf "%d %d %s %d\n" !longest (paths 400) (commonest (text 400000)) !primes
