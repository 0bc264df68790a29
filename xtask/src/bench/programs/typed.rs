//! An ml program whose time goes to parsing, type inference and the compilation of matches.

use fastrand::Rng;

use super::Program;

const LINES: usize = 5000;

/// The kinds of section. In each, `$n` is its number, `$p` that of an earlier one, and `$k` and
/// `$m` are constants. Each defines `step$n : int -> int`.
const SECTIONS: [&str; 5] = [
    "type shape$n = Dot$n | Line$n of int | Box$n of int * int | Group$n of shape$n list
let rec area$n = function
  | Dot$n -> 1
  | Line$n length when length > $k -> length - $k
  | Line$n length -> length
  | Box$n (width, height) -> width * height mod 1009
  | Group$n [] -> 0
  | Group$n (first :: rest) -> area$n first + area$n (Group$n rest)
let step$n x = area$n (Group$n [Dot$n; Line$n x; Box$n (x, $m)]) + size [x; $p]
",
    "type account$n = { owner$n : string; mutable funds$n : int; history$n : int list }
let deposit$n account amount =
  account.funds$n <- (account.funds$n + amount) mod 10007;
  { account with history$n = amount :: account.history$n }
let step$n x =
  let start = { owner$n = \"n\" ^ string_of_int $k; funds$n = x; history$n = [] } in
  let { owner$n; funds$n; history$n } = List.fold_left deposit$n start [$k; $m; x] in
  String.length owner$n + funds$n + List.length history$n + step$p $m
",
    "let rec fold$n f total = function
  | [] -> total
  | x :: rest -> fold$n f (f total x) rest
let both$n f g (a, b) = (f a, g b)
let step$n x =
  let pairs = List.map (both$n (fun a -> a + $k) not) [(x, true); ($m, false)] in
  let weigh total (a, is_kept) = if is_kept then total + a else total * 2 in
  fold$n weigh $p pairs mod 1013
",
    "module Stack$n : sig
  type 'a t
  exception Empty
  val empty : 'a t
  val push : 'a -> 'a t -> 'a t
  val pop : 'a t -> 'a * 'a t
end = struct
  type 'a t = Bottom | On of 'a * 'a t
  exception Empty
  let empty = Bottom
  let push x stack = On (x, stack)
  let pop = function Bottom -> raise Empty | On (x, rest) -> (x, rest)
end
let step$n x =
  let open Stack$n in
  try fst (pop (if x > $k then push (x + $m) empty else empty)) with Empty -> $p
",
    "let classify$n a b =
  match a mod 4, b with
  | 0, None -> \"none\"
  | (1 | 2), Some ('a' .. 'f') -> \"hex\"
  | _, Some c -> String.make 2 c
  | n, None -> Printf.sprintf \"%03d\" n
let step$n x =
  let cells = Array.init 4 (fun i -> i * $k) and total = ref 0 in
  for i = 0 to Array.length cells - 1 do
    total := !total + cells.(i) * (x + i)
  done;
  (!total + String.length (classify$n x (if x > $m then Some 'c' else None))) mod 1019
",
];

pub fn many_types(rng: &mut Rng, scale: usize) -> Program {
    let mut text =
        "#lang ml\nlet size items = List.length items\nlet step0 x = x\nlet sum = ref 0\n"
            .to_owned();
    let (mut lines, mut number) = (4, 0);
    while lines < LINES * scale {
        number += 1;
        let mut section = SECTIONS[rng.usize(..SECTIONS.len())].to_owned()
            + "let () = sum := (!sum * 31 + step$n (!sum mod 97)) mod 1000003\n";
        let (k, m) = (rng.usize(1..100), rng.usize(1..100));
        for (hole, value) in [("$n", number), ("$p", rng.usize(..number)), ("$k", k), ("$m", m)] {
            section = section.replace(hole, &value.to_string());
        }
        lines += section.lines().count();
        text += &section;
    }
    Program::named("main.ml", text + "let () = Printf.printf \"%d\\n\" !sum\n")
}
