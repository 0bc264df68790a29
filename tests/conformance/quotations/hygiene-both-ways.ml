#lang ml
#load "support/captures.ml";;
let pi n = print_int n; print_char ' '
let t = 10 and x = 1 and v = 1000 and go = 7 and n = 9 and y = 40 and hidden = 77 and i = 33 and contents = 4
let () = pi <:t< t >>; pi <:t< <:t< t >> >>; pi <:cap< x >>; pi (fst <:cap2< x >>); pi (snd <:cap2< x >>)
let () = pi <:op< 3 + 4 >>; pi <:shadow< 3 + 1 >>; pi <:two< v >>; pi <:rec< go + n >>; pi <:nest< t >>
let () = let tmp = ref 1 and b = ref 2 in <:swap< tmp, b >>; pi !tmp; pi !b
let () = pi <:rcd< contents >>; <:for< pi i >>; pi <:act< 6 >>; pi <:exlet<>>
let () = match 1, 2 with <:pp< z >> -> pi (hidden + z)
let <:pp< w >> = (5, 6)
let () = pi (hidden + w); pi (<:id< 1 + 2 >> * 3); pi (succ <:id<-1>>); pi <:id< let t = 2 in <:t< t >> >>
let () = print_string <:let<a \>> b << c >> \< \n "(* >>; print_string "<<" (* << *)
let (a, b, c, d, e, f, g, h, k) = <:num<>>
let () = pi a; print_float b; print_float c; print_string d; print_string k
let f <:id< (a, b) >> = <:id< a >> + <:id<List.length>> [b] (* c *)
let () = pi (f (1, 2)); pi <:id< 1 (* comment *) >>
let length = 5
let () = pi <:opn< length >>
