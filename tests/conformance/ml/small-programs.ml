#lang ml
type json = Null | Bool of bool | Num of float | Str of string | Arr of json list | Obj of (string * json) list
exception Parse_error of int * string
type cursor = { text : string; mutable at : int }
let peek c = if c.at < String.length c.text then Some c.text.[c.at] else None
let advance c = c.at <- c.at + 1
let rec blank c = match peek c with Some (' ' | '\n' | '\t') -> advance c; blank c | _ -> ()
let fail c why = raise (Parse_error (c.at, why))
let expect c ch = blank c; if peek c = Some ch then advance c else fail c (Printf.sprintf "expected %c" ch)
let span c test = let start = c.at in
  while (match peek c with Some ch -> test ch | None -> false) do advance c done; String.sub c.text start (c.at - start)
let rec value c = blank c; match peek c with
  | Some '"' -> Str (quoted c)
  | Some ('-' | '0' .. '9') -> Num (float_of_string (span c (String.contains "-+.eE0123456789")))
  | Some '[' -> advance c; Arr (elements c)
  | Some '{' -> advance c; Obj (fields c)
  | Some 'a' .. 'z' -> (match span c (fun ch -> ch >= 'a' && ch <= 'z') with "null" -> Null | "true" -> Bool true | "false" -> Bool false | w -> fail c w)
  | _ -> fail c "value"
and quoted c = expect c '"'; let s = span c (( <> ) '"') in expect c '"'; s
and elements c = blank c; if peek c = Some ']' then (advance c; []) else
    let v = value c in blank c; if peek c = Some ',' then (advance c; v :: elements c) else (expect c ']'; [v])
and fields c = let k = quoted c in expect c ':'; let v = value c in blank c;
  if peek c = Some ',' then (advance c; (k, v) :: fields c) else (expect c '}'; [k, v])
let rec show = function
  | Null -> "null" | Bool b -> string_of_bool b | Num x -> Printf.sprintf "%g" x | Str s -> Printf.sprintf "%S" s
  | Arr l -> "[" ^ String.concat "," (List.map show l) ^ "]"
  | Obj l -> "{" ^ (l |> List.sort compare |> List.map (fun (k, v) -> k ^ ":" ^ show v) |> String.concat ",") ^ "}"
let () = ["{\"b\": [1, 2.5e3, -0.001], \"a\": {\"x\": null}}"; "[true, nope]"; "[1 2]"] |> List.iter @@ fun text ->
  print_endline (try show (value { text; at = 0 }) with Parse_error (at, why) -> string_of_int at ^ ": " ^ why)

type ty = Var of tv ref | Arrow of ty * ty | Int and tv = Unbound of int | Link of ty
type term = V of string | L of string * term | A of term * term | N of int
let fresh = let n = ref 0 in fun () -> incr n; Var (ref (Unbound !n))
let rec repr = function Var { contents = Link t } -> repr t | t -> t
let rec occurs r t = match repr t with Var r' -> r == r' | Arrow (a, b) -> occurs r a || occurs r b | Int -> false
let rec unify a b = match repr a, repr b with
  | Var r, Var r' when r == r' -> ()
  | Var r, t | t, Var r -> if occurs r t then failwith "occurs" else r := Link t
  | Arrow (a, b), Arrow (c, d) -> unify a c; unify b d
  | Int, Int -> () | _ -> failwith "clash"
let rec infer env = function
  | V x -> List.assoc x env | N _ -> Int
  | L (x, b) -> let t = fresh () in let r = infer ((x, t) :: env) b in Arrow (t, r)
  | A (f, a) -> let r = fresh () in let tf = infer env f in let ta = infer env a in unify tf (Arrow (ta, r)); r
let rec str t = match repr t with Int -> "int" | Var { contents = Unbound n } -> "t" ^ string_of_int n | Var _ -> assert false | Arrow (a, b) -> "(" ^ str a ^ " -> " ^ str b ^ ")"
let () = List.iter (fun t -> print_endline (try str (infer [] t) with Failure m -> m | Not_found -> "unbound"))
  [L ("f", L ("x", A (V "f", A (V "f", V "x")))); L ("x", A (V "x", V "x")); A (N 1, N 2); V "q"]

type 'a stream = Cons of 'a * (unit -> 'a stream)
let rec from n = Cons (n, fun () -> from (n + 1))
let rec sfilter p (Cons (x, r)) = if p x then Cons (x, fun () -> sfilter p (r ())) else sfilter p (r ())
let rec sieve (Cons (p, r)) = Cons (p, fun () -> sieve (sfilter (fun n -> n mod p <> 0) (r ())))
let rec take n (Cons (x, r)) = if n = 0 then [] else x :: take (n - 1) (r ())
let () = take 10 (sieve (from 2)) |> List.iteri (Printf.printf "%d:%d "); print_newline ()
type ('s, 'a) state = 's -> 'a * 's
let ( >>= ) (m : ('s, 'a) state) f : ('s, 'b) state = fun s -> let a, s = m s in f a s
let return a : ('s, 'a) state = fun s -> a, s
let tick = fun s -> s, s + 1
let rec label = function [] -> return [] | x :: r -> tick >>= fun n -> label r >>= fun l -> return ((n, x) :: l)
let () = List.iter (fun (n, x) -> Printf.printf "%d%c" n x) (fst (label ['a'; 'b'] 5)); print_newline ()
type 'a ring = { item : 'a; mutable next : 'a ring }
let josephus n k =
  let rec first = { item = 1; next = first } in
  let last = ref first in
  for item = 2 to n do let node = { item; next = first } in !last.next <- node; last := node done;
  while !last.next != !last do for _ = 2 to k do last := !last.next done; !last.next <- !last.next.next done; !last.item
let rec evens = 0 :: odds and odds = 1 :: evens
let () = Printf.printf "%d %d\n" (josephus 41 3) (List.nth evens 7)
let memo f = let t = Hashtbl.create 16 in let rec g x = try Hashtbl.find t x with Not_found -> let y = f g x in Hashtbl.replace t x y; y in g
let fib = memo (fun self n -> if n < 2 then n else self (n - 1) + self (n - 2))
let rec fact_k n k = if n = 0 then k 1 else fact_k (n - 1) (fun r -> k (n * r))
let fnv s = let h = ref 0x4bf29ce484222325 in String.iter (fun c -> h := (!h lxor Char.code c) * 0x100000001b3) s; !h
let xorshift x = let x = x lxor (x lsl 13) in let x = x lxor (x lsr 7) in x lxor (x lsl 17)
let () = Printf.printf "%d %d %d %x %d\n" (fib 90) (fib 100) (fact_k 25 (fun x -> x)) (fnv "hello") (let r = ref 1 in for _ = 1 to 100000 do r := xorshift !r done; !r)
module Set = struct
  type 'a t = 'a list
  let empty = []
  let rec add x : 'a t -> 'a t = function [] -> [x] | y :: r as s -> let c = compare x y in if c = 0 then s else if c < 0 then x :: s else y :: add x r
  module Of = struct let list l = List.fold_right add l empty end
end
let set = Set.Of.list ["b", 2.; "a", 3.; "b", 2.; "a", -1.] and none = Set.empty and add = Set.add
let () = List.iter (fun (s, x) -> Printf.printf "%s%+.1f " s x) set; print_newline ()
type matrix = float array array
let transpose (m : matrix) = Array.init (Array.length m.(0)) (fun j -> Array.map (fun row -> row.(j)) m)
let dot a b = Array.fold_left ( +. ) 0. (Array.mapi (fun i x -> x *. b.(i)) a)
let ( *@ ) a b : matrix = let t = transpose b in Array.map (fun r -> Array.map (dot r) t) a
let square m = m *@ m
let () = Array.iter (fun r -> Array.iteri (fun i x -> Printf.printf "%s%8.3f" (if i = 0 then "|" else "") x) r; print_newline ()) (square [|[|1.; 2.|]; [|0.5; -4.|]|])
type name = string and id = int and user = { id : id; name : name; tags : name list }
let make id name = { id; name; tags = [name] }
let greet u = "hi " ^ u.name and next u = u.id + 1 and get u = u.id and same u n = u.name = n
let both n = ignore (n + 1); make n "a"
let pick u = if u.id > 0 then u.id else 0
let pick2 u = if u.id > 0 then 0 else u.id
let names us = List.map (fun u -> u.name) us @ ["x"]
let names2 us = "x" :: List.map (fun u -> u.name) us
let cmp a b = compare a.id b
let sum us = List.fold_left (fun s u -> s + u.id) 0 us
let biggest us = List.fold_left (fun s u -> max s u.id) 0 us
let lit = function { id = 0; name } -> name | { name = "a" as n; _ } -> n | _ -> ""
let ret u = match u.tags with [] -> "none" | t :: _ -> t
let tbl = Hashtbl.create 1
let reg u = Hashtbl.replace tbl u.id u.name
let find k = Hashtbl.find tbl (k + 1) ^ ""
