//! The same script in three engines, each used in the quickest way that its safe API offers.

use workbench::{Options, Procedure, Program};

pub trait Contestant {
    /// Makes an engine with its standard library, and drops it.
    fn make_and_drop();

    /// An engine that has the host's `twice`, and has loaded the script.
    fn load() -> Self;

    /// Calls the script's `add`.
    fn add(&mut self, a: i64, b: i64) -> i64;

    /// Has the script sum `twice` of each number below `count`.
    fn sum_twice(&mut self, count: i64) -> i64;
}

pub struct Workbench {
    engine: workbench::Engine,
    add: Procedure,
    sum_twice: Procedure,
}

pub fn engine() -> workbench::Engine {
    workbench::Engine::new([wb_lang_racket::language()], Options::default())
}

impl Contestant for Workbench {
    fn make_and_drop() {
        std::hint::black_box(engine());
    }

    fn load() -> Self {
        const SCRIPT: &str = "#lang racket/base
            (require host)
            (provide add sum-twice)
            (define (add a b) (+ a b))
            (define (sum-twice count) (for/fold ([sum 0]) ([n (in-range count)]) (+ sum (twice n))))";
        let mut engine = engine();
        engine.add_library("host", |host| host.export_function("twice", |n: i64| 2 * n)).unwrap();
        let exports = engine.import(&Program::text("script.rkt", SCRIPT)).unwrap();
        let [add, sum_twice] = ["add", "sum-twice"].map(|it| engine.get(&exports, it).unwrap());
        Workbench { engine, add, sum_twice }
    }

    fn add(&mut self, a: i64, b: i64) -> i64 {
        self.engine.call(&self.add, (a, b)).unwrap()
    }

    fn sum_twice(&mut self, count: i64) -> i64 {
        self.engine.call(&self.sum_twice, (count,)).unwrap()
    }
}

pub struct Lua {
    add: mlua::Function,
    sum_twice: mlua::Function,
    _state: mlua::Lua,
}

impl Contestant for Lua {
    fn make_and_drop() {
        std::hint::black_box(mlua::Lua::new());
    }

    fn load() -> Self {
        const SCRIPT: &str = "
            local twice = twice
            function add(a, b) return a + b end
            function sum_twice(count)
              local sum = 0
              for n = 0, count - 1 do sum = sum + twice(n) end
              return sum
            end";
        let lua = mlua::Lua::new();
        lua.globals().set("twice", mlua::Function::wrap_raw(|n: i64| 2 * n)).unwrap();
        lua.load(SCRIPT).exec().unwrap();
        let [add, sum_twice] = ["add", "sum_twice"].map(|it| lua.globals().get(it).unwrap());
        Lua { add, sum_twice, _state: lua }
    }

    fn add(&mut self, a: i64, b: i64) -> i64 {
        self.add.call((a, b)).unwrap()
    }

    fn sum_twice(&mut self, count: i64) -> i64 {
        self.sum_twice.call(count).unwrap()
    }
}

pub struct Rhai {
    engine: rhai::Engine,
    script: rhai::AST,
    scope: rhai::Scope<'static>,
}

impl Rhai {
    fn call(&mut self, name: &str, arguments: impl rhai::FuncArgs) -> i64 {
        let options = rhai::CallFnOptions::new().eval_ast(false);
        let Rhai { engine, script, scope } = self;
        engine.call_fn_with_options(options, scope, script, name, arguments).unwrap()
    }
}

impl Contestant for Rhai {
    fn make_and_drop() {
        std::hint::black_box(rhai::Engine::new());
    }

    fn load() -> Self {
        const SCRIPT: &str = "
            fn add(a, b) { a + b }
            fn sum_twice(count) { let sum = 0; for n in 0..count { sum += twice(n); } sum }";
        let mut engine = rhai::Engine::new();
        engine.register_fn("twice", |n: i64| 2 * n);
        let script = engine.compile(SCRIPT).unwrap();
        Rhai { engine, script, scope: rhai::Scope::new() }
    }

    fn add(&mut self, a: i64, b: i64) -> i64 {
        self.call("add", (a, b))
    }

    fn sum_twice(&mut self, count: i64) -> i64 {
        self.call("sum_twice", (count,))
    }
}
