#lang ml
(* <:poly< 3 x ^ 2 + 1 >> is a function of x. *)
let grammar = Grammar.gcreate (Plexer.gmake ())
let polynomial = Grammar.Entry.create grammar "polynomial"

let rec power loc n = if n = 0 then <:expr< 1 >> else <:expr< x * $power loc (n - 1)$ >>
;;
EXTEND
  GLOBAL: polynomial;
  polynomial: [ [ body = sum; EOI -> <:expr< fun x -> $body$ >> ] ];
  sum:
    [ [ a = SELF; "+"; b = SELF -> <:expr< $a$ + $b$ >> ]
    | [ k = factor -> k
      | k = factor; "x" -> <:expr< $k$ * x >>
      | k = factor; "x"; "^"; n = INT -> <:expr< $k$ * $power loc (int_of_string n)$ >> ] ];
  factor: [ [ n = INT -> <:expr< $int:n$ >> | "$"; name = [ s = LIDENT -> s | "x" -> "x" ] -> <:expr< $lid:name$ >> ] ];
END
;;
let expand text = Grammar.Entry.parse polynomial (Stream.of_string text)
let () = Quotation.add "poly" (Quotation.ExAst (expand, fun _ -> failwith "not a pattern"))
