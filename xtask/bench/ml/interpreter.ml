#lang ml
(* Dispatch on constructors: one language, evaluated as a tree and on a stack machine. *)

type operator = Add | Subtract | Multiply | Modulo | Less

type term =
  | Number of int
  | Variable of string
  | Binary of operator * term * term
  | If of term * term * term
  | Let of string * term * term
  | Call of term

let operate operator a b =
  match operator with
  | Add -> a + b
  | Subtract -> a - b
  | Multiply -> a * b
  | Modulo -> a mod b
  | Less -> if a < b then 1 else 0

let body =
  let n = Variable "n" in
  let recur step = Call (Binary (Subtract, n, Number step)) in
  If (Binary (Less, n, Number 2), n,
      Let ("a", recur 1,
           Binary (Modulo, Binary (Add, Binary (Multiply, Variable "a", Number 3), recur 2), Number 1000003)))

let rec lookup name = function
  | [] -> failwith name
  | (key, value) :: rest -> if key = name then value else lookup name rest

let rec evaluate scope = function
  | Number n -> n
  | Variable name -> lookup name scope
  | Binary (operator, a, b) ->
    let a = evaluate scope a in
    operate operator a (evaluate scope b)
  | If (test, yes, no) -> evaluate scope (if evaluate scope test <> 0 then yes else no)
  | Let (name, value, rest) -> evaluate ((name, evaluate scope value) :: scope) rest
  | Call argument -> evaluate ["n", evaluate scope argument] body

type instruction = Push of int | Pick of int | Operate of operator | Unless of int | Skip of int | Slide | Enter | Leave

let rec compile slots = function
  | Number n -> [Push n]
  | Variable name -> [Pick (lookup name (List.mapi (fun depth name -> name, depth) slots))]
  | Binary (operator, a, b) -> compile slots a @ compile ("" :: slots) b @ [Operate operator]
  | If (test, yes, no) ->
    let yes = compile slots yes and no = compile slots no in
    compile slots test @ [Unless (List.length yes + 1)] @ yes @ [Skip (List.length no)] @ no
  | Let (name, value, rest) -> compile slots value @ compile (name :: slots) rest @ [Slide]
  | Call argument -> compile slots argument @ [Enter]

let execute argument =
  let code = Array.of_list (compile ["n"] body @ [Slide; Leave]) and stack = Array.make 1000 argument in
  let rec step at top returns =
    match code.(at) with
    | Push n -> stack.(top + 1) <- n; step (at + 1) (top + 1) returns
    | Pick depth -> stack.(top + 1) <- stack.(top - depth); step (at + 1) (top + 1) returns
    | Operate operator ->
      stack.(top - 1) <- operate operator stack.(top - 1) stack.(top);
      step (at + 1) (top - 1) returns
    | Unless count -> step (if stack.(top) = 0 then at + 1 + count else at + 1) (top - 1) returns
    | Skip count -> step (at + 1 + count) top returns
    | Slide -> stack.(top - 1) <- stack.(top); step (at + 1) (top - 1) returns
    | Enter -> step 0 top ((at + 1) :: returns)
    | Leave -> (match returns with [] -> stack.(top) | back :: rest -> step back top rest)
  in
  step 0 0 []

let () = Printf.printf "%d %d\n" (evaluate [] (Call (Number 28))) (execute 28)
