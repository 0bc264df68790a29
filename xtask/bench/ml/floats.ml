#lang ml
(* Floats in records, arrays and local references. *)

type body = {
  mutable x : float; mutable y : float; mutable z : float;
  mutable dx : float; mutable dy : float; mutable dz : float;
  mass : float;
}

let advance bodies step =
  for i = 0 to Array.length bodies - 1 do
    let a = bodies.(i) in
    for j = i + 1 to Array.length bodies - 1 do
      let b = bodies.(j) in
      let x = a.x -. b.x and y = a.y -. b.y and z = a.z -. b.z in
      let square = x *. x +. y *. y +. z *. z +. 0.01 in
      let pull = step /. (square *. sqrt square) in
      a.dx <- a.dx -. x *. b.mass *. pull;
      a.dy <- a.dy -. y *. b.mass *. pull;
      a.dz <- a.dz -. z *. b.mass *. pull;
      b.dx <- b.dx +. x *. a.mass *. pull;
      b.dy <- b.dy +. y *. a.mass *. pull;
      b.dz <- b.dz +. z *. a.mass *. pull
    done
  done;
  Array.iter (fun a -> a.x <- a.x +. step *. a.dx; a.y <- a.y +. step *. a.dy; a.z <- a.z +. step *. a.dz) bodies

let orbit steps =
  let body n =
    let r = float_of_int n in
    { x = 3. *. r; y = 0.; z = 0.1 *. r; dx = 0.; dy = (if n = 0 then 0. else 3. /. sqrt r); dz = 0.;
      mass = (if n = 0 then 27. else 0.001) }
  in
  let bodies = Array.init 5 body in
  for _ = 1 to steps do advance bodies 0.001 done;
  bodies.(1).x

let mandelbrot size =
  let inside = ref 0 in
  for row = 0 to size - 1 do
    for column = 0 to size - 1 do
      let a = 3. *. float_of_int column /. float_of_int size -. 2. in
      let b = 2. *. float_of_int row /. float_of_int size -. 1. in
      let x = ref 0. and y = ref 0. and steps = ref 0 in
      while !steps < 100 && !x *. !x +. !y *. !y <= 4. do
        let next = !x *. !x -. !y *. !y +. a in
        y := 2. *. !x *. !y +. b;
        x := next;
        incr steps
      done;
      if !steps = 100 then incr inside
    done
  done;
  !inside

let integrate f low high count =
  let width = (high -. low) /. float_of_int count in
  let rec sum i total =
    if i = count then total *. width else sum (i + 1) (total +. f (low +. (float_of_int i +. 0.5) *. width))
  in
  sum 0 0.

let () =
  Printf.printf "%.4f %d %.6f\n" (orbit 100000) (mandelbrot 400)
    (integrate (fun x -> 4. /. (1. +. x *. x)) 0. 1. 4000000)
