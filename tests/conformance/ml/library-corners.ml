#lang ml
let p = print_endline
let t name f = print_string (name ^ ": "); p (try f () with Failure s -> "Failure " ^ s | Invalid_argument s -> "Invalid " ^ s | Not_found -> "Not_found" | Division_by_zero -> "Div" | Assert_failure (f, l, c) -> Printf.sprintf "assertion at %d:%d" l c | End_of_file -> "EOF")
let i = string_of_int and b = string_of_bool and fl = string_of_float
let il l = String.concat ";" (List.map i l)
let () =
  List.iter (fun s -> t s (fun () -> i (int_of_string s))) [""; "-"; "+5"; "-0"; "0x"; "0xFF"; "1_000"; "_1"; " 1"; "1 "; "4611686018427387903"; "4611686018427387904"; "-4611686018427387904"; "0x7fffffffffffffff"; "0u12"; "1e3"; "0b2"; "--1"; "-0x1"; "007"];
  List.iter (fun s -> t s (fun () -> fl (float_of_string s))) [""; "1."; ".5"; "1e"; "1e400"; "nan"; "inf"; "-infinity"; "0x10"; "0x1.8p1"; " 2"; "2 "; "1_0.0"; "+1.5"; "abc"; "."; "-0"; "1E5"];
  List.iter (fun x -> p (fl x)) [0.; -0.; 1e15; 1e11; 1e12; 123456789012.5; 0.1 +. 0.2; 1e-5; 0.0001; 1. /. 3.; 1. /. 0.; -1. /. 0.; 1e100; sqrt 2.; exp 1.; log 0.; floor (-0.5); ceil 1.2; 2. ** 0.5; (-8.) ** 3.; 0. ** 0.; abs_float (-3.)];
  t "nan" (fun () -> let n = 0. /. 0. in String.concat " " [b (n = n); b (n <> n); b (n < 1.); b (n >= n); i (compare n n); i (compare n 1.); i (compare 1. n); b ([n] = [n]); b ((n, 1) < (n, 2)); b (List.mem n [n])]);
  t "iof" (fun () -> il (List.map int_of_float [1.9; -1.9; 1e18; 4e18; 5e18; 1e30; 0. /. 0.]));
  t "shift" (fun () -> il [1 lsl 62; 1 lsl 61; -1 lsr 1; -1 asr 70; 1 lsl 63; -1 lsr 0; max_int lsr 3; min_int asr 3; -1 lxor max_int; abs min_int; - min_int; max_int * max_int; max_int land (-2); succ max_int; pred min_int; min_int mod (-1); 7 mod (-2)]);
  t "div" (fun () -> i (1 / 0)); t "mod" (fun () -> i (1 mod 0));
  t "hd" (fun () -> List.hd []); t "tl" (fun () -> il (List.tl [])); t "nth" (fun () -> List.nth [] 1); t "nth" (fun () -> List.nth [] (-1));
  t "init" (fun () -> il (List.init (-1) succ)); t "map2" (fun () -> il (List.map2 (fun a b -> print_int a; a + b) [1; 2] [1])); t "combine" (fun () -> i (List.length (List.combine [1] [])));
  t "assoc" (fun () -> List.assoc 1 [2, "a"]); t "find" (fun () -> i (List.find (fun x -> x > 5) [1]));
  t "uniq" (fun () -> String.concat "," (List.map snd (List.sort_uniq (fun (a, _) (b, _) -> compare a b) [2, "a"; 1, "b"; 2, "c"; 1, "d"; 3, "e"])));
  t "sub" (fun () -> String.sub "abc" 2 2); t "sub" (fun () -> String.sub "abc" 3 0); t "sub" (fun () -> String.sub "abc" 1 (-1)); t "get" (fun () -> String.make 1 "abc".[3]); t "get" (fun () -> String.make 1 "abc".[-1]); t "make" (fun () -> String.make (-1) 'a'); t "init" (fun () -> String.init (-1) Char.chr);
  t "index" (fun () -> i (String.index "abc" 'z')); t "from" (fun () -> i (String.index_from "abc" 4 'a')); t "from" (fun () -> i (String.index_from "abc" 3 'a'));
  t "split" (fun () -> String.concat "|" (String.split_on_char ',' ",a,,b,")); t "trim" (fun () -> String.trim " \t\012a b\r\n"); t "chr" (fun () -> String.make 1 (Char.chr 256));
  t "arr" (fun () -> i [|1|].(1)); t "arr" (fun () -> i [|1|].(max_int)); t "arr" (fun () -> [|1|].(-1) <- 2; ""); t "amake" (fun () -> i (Array.length (Array.make (-1) 0))); t "ainit" (fun () -> i (Array.length (Array.init (-1) succ))); t "asub" (fun () -> il (Array.to_list (Array.sub [|1; 2|] 1 2))); t "matrix" (fun () -> i (Array.length (Array.make_matrix 0 (-1) 0)));
  t "fun" (fun () -> b (succ = succ)); t "fun" (fun () -> i (compare p p)); t "fun" (fun () -> b ((1, p) = (2, p)));
  t "af" (fun () -> assert false); t "eof" read_line
type c = A | B of int | C | D of int * int | E of int
exception X exception Y of int
let () =
  p (il [compare A C; compare C (B 0); compare (B 5) (D (0, 0)); compare (E 0) (D (9, 9)); compare [|9|] [|1; 2|]; compare [9] [1; 2]; compare "b" "ab"; compare "" "a"; compare None (Some 0); compare (Ok 5) (Error 0); compare true false; compare () (); compare 'a' 'z'; compare max_int 0; compare min_int (min_int + 1); compare [] [0]; compare (ref 1) (ref 2); compare 0. (-0.); compare [||] [||]; compare ['a'] ['a'; 'b']; compare [|'b'|] [|'a'; 'b'|]]);
  p (String.concat " " (List.map b [X = X; Y 1 = Y 1; Y 1 = Y 2; X = Y 1; X == X; Exit == Exit; Not_found = Not_found; [] == []; "a" != "b"; max_int == max_int; (let r = ref 1 in r == r); ref 1 == ref 1; A == A; None == None; max_int = max_int; [max_int] = [max_int]]))
let () =
  Printf.printf "[%5d] [%-5d] [%05d] [%+d] [%+05d] [%-+5d] [% d] [%.3d] [%5.3d] [%05.3d] [%i]\n" 42 42 (-42) 42 42 42 42 5 5 5 1;
  Printf.printf "[%x] [%X] [%04x] [%x] [%o] [%+x] [%u] [%d]\n" 255 255 255 (-1) 8 1 (-1) min_int;
  Printf.printf "[%s] [%5s] [%-5s] [%05s] [%S] [%8S] [%c] [%3c] [%C] [%b] [%6b] [%-6B] [%%] [%!] [%.2s]\n" "a" "a" "a" "a" "a\n\"\200" "a" 'c' 'c' '\n' true false true "abcdef";
  Printf.printf "[%f] [%.0f] [%.0f] [%.2f] [%8.2f] [%-8.2f] [%08.2f] [%+.1f] [%e] [%.0e] [%.2e] [%g] [%g] [%g] [%.3g] [%10g] [%.0g] [%.f]\n" 1.5 0.5 1.5 2.675 3.14159 3.14159 (-3.14159) 1. 12345.678 15. 0. 100000. 1000000. 0.00001 1234.5 1.5 25. 2.5;
  Printf.printf "[%f] [%5f] [%05f] [%e] [%+f] [%f] [%f] [%.20f]\n" (1. /. 0.) (-1. /. 0.) (1. /. 0.) (1. /. 0.) (1. /. 0.) (-0.) 1e20 0.1;
  let f = Printf.printf "a%db%sc\n" 1 in f "x"; f "y"; List.iter (Printf.printf "%d,") [1; 2]; Printf.printf "\n"; Printf.printf ("%d\n") 3;
  let h = Hashtbl.create 1 in
  Hashtbl.replace h (1, "a", [1.5]) 1; Hashtbl.replace h (1, "a" ^ "", [1.5]) 2; p (il [Hashtbl.length h; Hashtbl.find h (1, "a", [1.5])]); Hashtbl.remove h (1, "a", [1.5]); p (b (Hashtbl.mem h (1, "a", [1.5])));
  let u = Buffer.create 0 in Buffer.add_string u "ab"; Buffer.add_char u 'c'; p (Buffer.contents u ^ i (Buffer.length u)); Buffer.clear u; Buffer.add_char u 'z'; p (Buffer.contents u ^ i (Buffer.length u));
  p (il (List.fold_right (fun x r -> print_int x; x :: r) [1; 2; 3] [])); p (il (List.init 3 (fun x -> print_int x; x))); p (il (List.concat_map (fun x -> print_int x; [x; x]) [1; 2]));
  p (il (List.fold_left (fun a -> print_string "!"; fun x -> x :: a) [] [1; 2])); p (b (List.iter ignore [] = ())); p (b (print_char 'a' = ())); p (b (Array.iter ignore [||] = print_string ""))
