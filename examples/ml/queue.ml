#lang ml
(* A persistent queue, whose representation its signature hides. *)
module Queue : sig
  type 'a t
  val empty : 'a t
  val push : 'a -> 'a t -> 'a t
  val pop : 'a t -> ('a * 'a t) option
end = struct
  type 'a t = { front : 'a list; back : 'a list }
  let empty = { front = []; back = [] }
  let push x q = { q with back = x :: q.back }
  let rec pop = function
    | { front = x :: front; back } -> Some (x, { front; back })
    | { back = []; _ } -> None
    | { back; _ } -> pop { front = List.rev back; back = [] }
end

let rec binary count q =
  match Queue.pop q with
  | Some (s, q) when count > 0 ->
    Printf.printf "%4s\n" s;
    binary (count - 1) (q |> Queue.push (s ^ "0") |> Queue.push (s ^ "1"))
  | _ -> ()

let () = binary 5 (Queue.push "1" Queue.empty)
