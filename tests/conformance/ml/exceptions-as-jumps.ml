#lang ml
exception Found of int
exception Other
let show n = print_int n; print_char ' '
let double n = 2 * n
let rec sum n = if n = 0 then 0 else n + sum (n - 1)
let refuse n = if n > 2 then raise Exit
let rec ping n = if n = 0 then raise Exit else pong (n - 1) and pong n = ping n
let table = Hashtbl.create 1
let () = Hashtbl.replace table 1 10

let search wanted =
  try
    for i = 0 to 3 do
      let j = ref 0 in
      while !j < 3 do
        if double i + sum !j = wanted then raise (Found (10 * i + !j));
        incr j
      done;
      print_char '.'
    done;
    -1
  with Found at -> at
let () = List.iter (fun n -> show (search n)) [0; 5; 9; 100]; print_newline ()

let shared a b =
  try
    (match a, b with
     | 0, _ | _, 0 -> print_char 'z'
     | (1 | 3 | 5 | 7), _ -> raise Exit
     | _, 1 when a > 10 -> raise Other
     | _ -> print_char 'n');
    show a;
    if b = 2 then raise (Found b) else 0
  with Exit -> 1 | Found n when n > 5 -> 2
let () =
  List.iter (fun (a, b) -> show (try shared a b with Other -> 3 | Found _ -> 4)) [0, 1; 1, 0; 3, 1; 12, 1; 2, 2; 2, 1];
  print_newline ()

let () =
  show (try Hashtbl.find table 1 with Not_found -> 0);
  show (try Hashtbl.find table 2 with Not_found -> 0);
  show (try 1 + Hashtbl.find table 2 with Not_found -> 0);
  show (try Hashtbl.find table (List.assoc 1 []) with Not_found -> 0);
  show (try (try List.assoc 1 [] with Exit -> 1) with Not_found -> 2);
  show (try (try raise Exit with Exit -> raise Other); 1 with Other -> 2);
  show (try (try print_char 'a' with Exit -> ()); (try raise Exit with Exit -> print_char 'b'); 1 with Other -> 2);
  show (try refuse 3; 1 with Exit -> 2);
  show (try pong 3 with Exit -> 2);
  show (try List.iter refuse [1; 3]; 1 with Exit -> 2);
  show (try [1; 3] |> List.iter (fun n -> if n > 2 then raise Exit); 1 with Exit -> 2);
  show (try let later () = raise Exit in later () with Exit -> 2);
  show (try (try 1 / 0 with Exit -> 1) with Division_by_zero -> 2);
  show (try (try assert false with Exit -> 1) with Assert_failure _ -> 2);
  show (try let f = try fun () -> raise Exit with Exit -> (fun () -> 1) in f () with Exit -> 2);
  print_newline ()
