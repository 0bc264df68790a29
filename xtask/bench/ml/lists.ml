#lang ml
(* Closures, partial application and the List module. *)

let rec range low high = if low > high then [] else low :: range (low + 1) high

let rec fold f total = function [] -> total | x :: rest -> fold f (f total x) rest

let rec merge a b =
  match a, b with
  | [], rest | rest, [] -> rest
  | x :: xs, y :: ys -> if x <= y then x :: merge xs b else y :: merge a ys

let rec halves = function
  | x :: y :: rest -> let xs, ys = halves rest in x :: xs, y :: ys
  | short -> short, []

let rec merge_sort = function
  | ([] | [_]) as short -> short
  | items -> let a, b = halves items in merge (merge_sort a) (merge_sort b)

let rec permutations = function
  | [] -> [[]]
  | items -> List.concat_map (fun x -> List.map (fun rest -> x :: rest) (permutations (List.filter (( <> ) x) items))) items

let mix digest x = (digest * 31 + x) mod 1000003

let () =
  let digest = ref 0 in
  for round = 1 to 40 do
    let items = range 1 10000 |> List.map (fun n -> n * (7919 + round) mod 10007) in
    let pipeline = items |> List.filter (fun n -> n mod 3 <> 0) |> List.map (mix round) |> List.rev |> List.fold_left mix 0 in
    let pairs = List.map2 (fun a b -> a, b) (merge_sort items) (List.sort (fun a b -> compare b a) items) in
    digest := fold (fun total (a, b) -> mix total (a * b)) (mix !digest pipeline) pairs
  done;
  let orders = permutations (range 1 8) in
  Printf.printf "%d %d\n" !digest (List.fold_left (fun total order -> fold mix total order) 0 orders)
