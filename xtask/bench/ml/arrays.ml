#lang ml
(* Loops over arrays of integers, with local references. *)

let seed = ref 42

let random bound =
  seed := (!seed * 1103515245 + 12345) land 0x7fffffff;
  (!seed lsr 8) mod bound

let primes limit =
  let is_prime = Array.make (limit + 1) true in
  let count = ref 0 in
  for n = 2 to limit do
    if is_prime.(n) then begin
      incr count;
      let multiple = ref (n * n) in
      while !multiple <= limit do
        is_prime.(!multiple) <- false;
        multiple := !multiple + n
      done
    end
  done;
  !count

let trace_of_product size =
  let matrix () = Array.init size (fun _ -> Array.init size (fun _ -> random 100)) in
  let a = matrix () in
  let b = matrix () in
  let c = Array.make_matrix size size 0 in
  for i = 0 to size - 1 do
    for j = 0 to size - 1 do
      let sum = ref 0 in
      for k = 0 to size - 1 do
        sum := !sum + a.(i).(k) * b.(k).(j)
      done;
      c.(i).(j) <- !sum
    done
  done;
  Array.fold_left ( + ) 0 (Array.mapi (fun i row -> row.(i)) c)

let rec quicksort items low high =
  if low < high then begin
    let pivot = items.((low + high) / 2) and i = ref low and j = ref high in
    while !i <= !j do
      while items.(!i) < pivot do incr i done;
      while items.(!j) > pivot do decr j done;
      if !i <= !j then begin
        let item = items.(!i) in
        items.(!i) <- items.(!j);
        items.(!j) <- item;
        incr i;
        decr j
      end
    done;
    quicksort items low !j;
    quicksort items !i high
  end

let median count =
  let items = Array.init count (fun _ -> random 1000000) in
  quicksort items 0 (count - 1);
  items.(count / 2)

let common_subsequence a b =
  let best = Array.make_matrix (String.length a + 1) (String.length b + 1) 0 in
  for i = 1 to String.length a do
    for j = 1 to String.length b do
      best.(i).(j) <-
        (if a.[i - 1] = b.[j - 1] then best.(i - 1).(j - 1) + 1 else max best.(i - 1).(j) best.(i).(j - 1))
    done
  done;
  best.(String.length a).(String.length b)

let () =
  let word () = String.init 1500 (fun _ -> Char.chr (97 + random 4)) in
  let first = word () in
  let common = common_subsequence first (word ()) in
  let trace = trace_of_product 240 in
  let middle = median 300000 in
  Printf.printf "%d %d %d %d\n" (primes 3000000) trace middle common
