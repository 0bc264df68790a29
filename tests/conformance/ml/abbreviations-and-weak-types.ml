#lang ml
let bind r f = match r with Ok x -> f x | Error _ as e -> e
let omap f = function None as n -> n | Some x -> Some (f x)
let lmap f = function [] as l -> l | x :: _ -> [f x]
let swap = function (None, _) as p -> p | (Some _, y) -> (Some 1, y)
let e1 = List.rev []
let e2 = List.map (fun x -> x) []
let e3 = Array.of_list []
let e4 = (fun x -> x) (fun y -> y)
let e5 = (fun x -> x) (None, [], ref [])
let e6 : 'a list ref = ref []
let e7 = Hashtbl.create 1
type 'a tree = Leaf | Node of 'a tree * 'a * 'a tree
let e8 = (fun () -> Leaf) ()
type 'a sink = Sink of ('a -> unit)
let e9 = (fun () -> Sink ignore) ()
let e10 = (fun () -> fun () -> []) ()
type point = int * int
type 'a pair = 'a * 'a
type env = (string * int) list
let origin : point = (0, 0)
let move ((x, y) : point) = (x + 1, y)
let move2 (p : point) = p
let move3 p : point = move2 p
let m4 = move2 (1, 2)
let m5 p = if true then p else origin
let m6 p = if true then (1, 2) else origin
let m7 p = if true then origin else (1, 2)
let m8 (a, b) = [(a, b); origin]
let m9 p = let (a, _) = p in ignore (a + 1); move2 p
let m10 p = ignore (move2 p); fst p
let dup (x : 'b) : 'b pair = (x, x)
let lookup k (e : env) = List.assoc k e
let extend k v (e : env) = (k, v) :: e
let extend2 k v e : env = (k, v) :: e
let empty_env : env = []
let rec lk k = function [] -> 0 | (a, b) :: r -> if a = k then b else lk k r
let use e = lk "a" e + lookup "b" e
let use2 e = lookup "b" e + lk "a" e
type 'a parser = string -> ('a * string) option
let return x : 'a parser = fun s -> Some (x, s)
let ( >>= ) (p : 'a parser) (f : 'a -> 'b parser) : 'b parser = fun s -> match p s with None -> None | Some (a, r) -> f a r
let two p = p >>= fun a -> p >>= fun b -> return (a, b)
let run (p : 'a parser) s = p s
let app p = ignore (p "a"); run p
let rec many p s = match (p >>= fun a -> many p >>= fun r -> return (a :: r)) s with None -> Some ([], s) | r -> r
let f1 (x : 'z) (y : 'a) w = (x, y, w)
let f2 (x : 'b) y = (y, x)
let f3 (x : 'a) (y : 'b) = if true then x else y
let f4 x = f1 x
let f5 : _ -> _ list = fun x -> [x]
let ( let_ ) = 1
let ( ** ) f g x = f (g x)
let ( mod ) a b = a
let ( ! ) x = x
let ( ~- ) x = x
let a, b = 1, "x"
let (c : int), d = 1, [2.]
module M = struct type t = A | B of t  type u = t list let x = A let y : u = [] module N = struct type 'a w = W of 'a let w = W 1 end end
let x = M.x and y = M.y and w = M.N.w
open M
let z = B A
let zz (q : u) = q
module O = M
let o = O.A
let oo (x : O.t) = x
let ox = O.x
module type S = sig type t type k = int val v : t val k : k end
module P : S = struct type t = int type k = int let v = 1 let k = 2 end
let pv = P.v and pk = P.k and pk2 = P.k + 1
type t = T
let t1 = T
let buf = Buffer.create 1
let arr = [||]
let fs = [(fun x -> x + 1)], [|(1, 2)|], Some (fun (a, b) -> a)
let big a b c d e f g h i j k l m n o p q r s t u v w x y z aa bb = ()
let exn = Not_found
let r = { contents = 1 }
let fail () = raise Exit
let pf = Printf.sprintf "%d %s"
let m = match (fun x -> x) with f -> f
let i = if true then fun x -> x else fun y -> y
let s = (print_string ""; fun x -> x)
let l = let r = 1 in fun x -> x
let rec even n = n = 0 || odd (n - 1) and odd n = n <> 0 && even (n - 1)
type ('a, 'b) either = L of 'a | R of 'b
let either f g = function L a -> f a | R b -> g b
let lefts = function L x -> L [x] | R _ as r -> r
type 'a box = { item : 'a; count : int }
let rebox b = { b with item = "s" }
type 'a ph = int
let ph (x : 'a ph) : 'b ph = x
