#lang ml
(* Allocation and nested patterns: a red-black tree, a leftist heap and complete trees. *)

type colour = Red | Black
type 'a set = Leaf | Node of colour * 'a set * 'a * 'a set

let balance colour left item right =
  match colour, left, item, right with
  | Black, Node (Red, Node (Red, a, x, b), y, c), z, d
  | Black, Node (Red, a, x, Node (Red, b, y, c)), z, d
  | Black, a, x, Node (Red, Node (Red, b, y, c), z, d)
  | Black, a, x, Node (Red, b, y, Node (Red, c, z, d)) ->
    Node (Red, Node (Black, a, x, b), y, Node (Black, c, z, d))
  | _ -> Node (colour, left, item, right)

let add item set =
  let rec into = function
    | Leaf -> Node (Red, Leaf, item, Leaf)
    | Node (colour, left, here, right) as node ->
      if item < here then balance colour (into left) here right
      else if item > here then balance colour left here (into right)
      else node
  in
  match into set with
  | Node (_, left, here, right) -> Node (Black, left, here, right)
  | Leaf -> Leaf

let rec mem item = function
  | Leaf -> false
  | Node (_, left, here, right) ->
    let order = compare item here in
    order = 0 || mem item (if order < 0 then left else right)

let rec size = function Leaf -> 0 | Node (_, left, _, right) -> size left + 1 + size right

type heap = Empty | Heap of int * int * heap * heap

let rank = function Empty -> 0 | Heap (rank, _, _, _) -> rank

let rec merge a b =
  match a, b with
  | Empty, heap | heap, Empty -> heap
  | Heap (_, x, left, right), Heap (_, y, _, _) ->
    if x > y then merge b a
    else
      let rest = merge right b in
      if rank left >= rank rest then Heap (rank rest + 1, x, left, rest) else Heap (rank left + 1, x, rest, left)

let rec drain digest = function
  | Empty -> digest
  | Heap (_, least, left, right) -> drain ((digest * 31 + least) mod 1000003) (merge left right)

let rec complete depth = if depth = 0 then Leaf else Node (Black, complete (depth - 1), depth, complete (depth - 1))

let () =
  let set = ref Leaf and heap = ref Empty and found = ref 0 and nodes = ref 0 in
  for n = 1 to 150000 do
    set := add (n * 7919 mod 200003) !set;
    heap := merge (Heap (1, n * 104729 mod 150001, Empty, Empty)) !heap
  done;
  for n = 1 to 500000 do if mem (n mod 200003) !set then incr found done;
  for _ = 1 to 150 do nodes := !nodes + size (complete 15) done;
  Printf.printf "%d %d %d %d\n" (size !set) !found (drain 0 !heap) !nodes
