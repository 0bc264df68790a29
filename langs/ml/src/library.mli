(* The types of the library. A value takes all the arguments that its type shows at once.
   So does a function that is its first argument, if its type shows two. It is written in line
   by emit/inline.rs, or else defined under its path in native/ or lib/. *)

type int
type float
type char
type string
type exn
type 'a array
type 'a option = None | Some of 'a
type ('a, 'b) result = Ok of 'a | Error of 'b
type 'a ref = { mutable contents : 'a }

exception Failure of string
exception Invalid_argument of string
exception Not_found
exception Exit
exception Division_by_zero
exception End_of_file
exception Match_failure of (string * int * int)
exception Assert_failure of (string * int * int)

val ( + ) : int -> int -> int
val ( - ) : int -> int -> int
val ( * ) : int -> int -> int
val ( / ) : int -> int -> int
val ( mod ) : int -> int -> int
val ( land ) : int -> int -> int
val ( lor ) : int -> int -> int
val ( lxor ) : int -> int -> int
val ( lsl ) : int -> int -> int
val ( lsr ) : int -> int -> int
val ( asr ) : int -> int -> int
val ( ~- ) : int -> int
val abs : int -> int
val succ : int -> int
val pred : int -> int
val max_int : int
val min_int : int
val ( +. ) : float -> float -> float
val ( -. ) : float -> float -> float
val ( *. ) : float -> float -> float
val ( /. ) : float -> float -> float
val ( ** ) : float -> float -> float
val ( ~-. ) : float -> float
val sqrt : float -> float
val exp : float -> float
val log : float -> float
val sin : float -> float
val cos : float -> float
val floor : float -> float
val ceil : float -> float
val abs_float : float -> float
val ( = ) : 'a -> 'a -> bool
val ( <> ) : 'a -> 'a -> bool
val ( < ) : 'a -> 'a -> bool
val ( > ) : 'a -> 'a -> bool
val ( <= ) : 'a -> 'a -> bool
val ( >= ) : 'a -> 'a -> bool
val ( == ) : 'a -> 'a -> bool
val ( != ) : 'a -> 'a -> bool
val compare : 'a -> 'a -> int
val min : 'a -> 'a -> 'a
val max : 'a -> 'a -> 'a
val ( && ) : bool -> bool -> bool
val ( || ) : bool -> bool -> bool
val not : bool -> bool
val ( @ ) : 'a list -> 'a list -> 'a list
val ( ^ ) : string -> string -> string
val ref : 'a -> 'a ref
val ( ! ) : 'a ref -> 'a
val ( := ) : 'a ref -> 'a -> unit
val incr : int ref -> unit
val decr : int ref -> unit
val ( |> ) : 'a -> ('a -> 'b) -> 'b
val ( @@ ) : ('a -> 'b) -> 'a -> 'b
val fst : 'a * 'b -> 'a
val snd : 'a * 'b -> 'b
val ignore : 'a -> unit
val raise : exn -> 'a
val failwith : string -> 'a
val invalid_arg : string -> 'a
val float_of_int : int -> float
val int_of_float : float -> int
val string_of_int : int -> string
val string_of_float : float -> string
val string_of_bool : bool -> string
val int_of_string : string -> int
val int_of_string_opt : string -> int option
val float_of_string : string -> float
val print_string : string -> unit
val print_endline : string -> unit
val prerr_endline : string -> unit
val print_int : int -> unit
val print_float : float -> unit
val print_char : char -> unit
val print_newline : unit -> unit
val read_line : unit -> string

module List : sig
  val length : 'a list -> int
  val hd : 'a list -> 'a
  val tl : 'a list -> 'a list
  val rev : 'a list -> 'a list
  val nth : 'a list -> int -> 'a
  val append : 'a list -> 'a list -> 'a list
  val rev_append : 'a list -> 'a list -> 'a list
  val concat : 'a list list -> 'a list
  val init : int -> (int -> 'a) -> 'a list
  val map : ('a -> 'b) -> 'a list -> 'b list
  val mapi : (int -> 'a -> 'b) -> 'a list -> 'b list
  val map2 : ('a -> 'b -> 'c) -> 'a list -> 'b list -> 'c list
  val concat_map : ('a -> 'b list) -> 'a list -> 'b list
  val iter : ('a -> unit) -> 'a list -> unit
  val iteri : (int -> 'a -> unit) -> 'a list -> unit
  val filter : ('a -> bool) -> 'a list -> 'a list
  val filter_map : ('a -> 'b option) -> 'a list -> 'b list
  val fold_left : ('a -> 'b -> 'a) -> 'a -> 'b list -> 'a
  val fold_right : ('a -> 'b -> 'b) -> 'a list -> 'b -> 'b
  val for_all : ('a -> bool) -> 'a list -> bool
  val exists : ('a -> bool) -> 'a list -> bool
  val mem : 'a -> 'a list -> bool
  val find : ('a -> bool) -> 'a list -> 'a
  val find_opt : ('a -> bool) -> 'a list -> 'a option
  val partition : ('a -> bool) -> 'a list -> 'a list * 'a list
  val assoc : 'a -> ('a * 'b) list -> 'b
  val assoc_opt : 'a -> ('a * 'b) list -> 'b option
  val mem_assoc : 'a -> ('a * 'b) list -> bool
  val remove_assoc : 'a -> ('a * 'b) list -> ('a * 'b) list
  val split : ('a * 'b) list -> 'a list * 'b list
  val combine : 'a list -> 'b list -> ('a * 'b) list
  val sort : ('a -> 'a -> int) -> 'a list -> 'a list
  val sort_uniq : ('a -> 'a -> int) -> 'a list -> 'a list
end

module String : sig
  val length : string -> int
  val get : string -> int -> char
  val make : int -> char -> string
  val init : int -> (int -> char) -> string
  val sub : string -> int -> int -> string
  val concat : string -> string list -> string
  val iter : (char -> unit) -> string -> unit
  val map : (char -> char) -> string -> string
  val contains : string -> char -> bool
  val index : string -> char -> int
  val index_opt : string -> char -> int option
  val index_from : string -> int -> char -> int
  val split_on_char : char -> string -> string list
  val trim : string -> string
  val escaped : string -> string
  val uppercase_ascii : string -> string
  val lowercase_ascii : string -> string
end

module Char : sig
  val code : char -> int
  val chr : int -> char
end

module Array : sig
  val length : 'a array -> int
  val get : 'a array -> int -> 'a
  val set : 'a array -> int -> 'a -> unit
  val make : int -> 'a -> 'a array
  val make_matrix : int -> int -> 'a -> 'a array array
  val init : int -> (int -> 'a) -> 'a array
  val copy : 'a array -> 'a array
  val sub : 'a array -> int -> int -> 'a array
  val append : 'a array -> 'a array -> 'a array
  val of_list : 'a list -> 'a array
  val to_list : 'a array -> 'a list
  val map : ('a -> 'b) -> 'a array -> 'b array
  val mapi : (int -> 'a -> 'b) -> 'a array -> 'b array
  val iter : ('a -> unit) -> 'a array -> unit
  val iteri : (int -> 'a -> unit) -> 'a array -> unit
  val fold_left : ('a -> 'b -> 'a) -> 'a -> 'b array -> 'a
end

module Buffer : sig
  type t
  val create : int -> t
  val add_char : t -> char -> unit
  val add_string : t -> string -> unit
  val contents : t -> string
  val length : t -> int
  val clear : t -> unit
end

module Hashtbl : sig
  type ('a, 'b) t
  val create : int -> ('a, 'b) t
  val replace : ('a, 'b) t -> 'a -> 'b -> unit
  val find : ('a, 'b) t -> 'a -> 'b
  val find_opt : ('a, 'b) t -> 'a -> 'b option
  val mem : ('a, 'b) t -> 'a -> bool
  val remove : ('a, 'b) t -> 'a -> unit
  val length : ('a, 'b) t -> int
end

module Printf : sig
  (* Their formats give their types. *)
  val printf : unit
  val sprintf : unit
  val eprintf : unit
end

module MLast : sig
  type expr
  type patt
  (* Each constructor is a function, named with an underscore, and a recogniser. *)
  val _ExLid : (int * int) * string -> expr
  val _PaLid : (int * int) * string -> patt
  val _ExLet : (int * int) * bool * (patt * expr) list * expr -> expr
  val (|ExLid|_|) : expr -> ((int * int) * string) option
  val (|PaLid|_|) : patt -> ((int * int) * string) option
  val (|ExLet|_|) : expr -> ((int * int) * bool * (patt * expr) list * expr) option
end

module Quotation : sig
  type expander = ExStr of (bool -> string -> string) | ExAst of ((string -> MLast.expr) * (string -> MLast.patt))
  val add : string -> expander -> unit
  val default : string ref
end

module Stream : sig
  type 'a t
  exception Error of string
  val of_string : string -> char t
end

module Stdpp : sig
  exception Exc_located of (int * int) * exn
  val raise_with_loc : int * int -> exn -> 'a
end

module Plexer : sig
  type t
  val gmake : unit -> t
end

module Grammar : sig
  type g
  val gcreate : Plexer.t -> g
  module Entry : sig
    type 'a e
    val create : g -> string -> 'a e
    val parse : 'a e -> char Stream.t -> 'a
  end
end

module Pcaml : sig
  val expr_eoi : MLast.expr Grammar.Entry.e
  val patt_eoi : MLast.patt Grammar.Entry.e
end
