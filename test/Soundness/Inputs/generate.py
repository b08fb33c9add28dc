"""generate.py SEED COUNT: prints COUNT random launch programs as one CUDA source.

A statement takes one line, so a line names a launch or a call.
"""

import contextlib
import itertools
import random
import re
import sys

from expressions import BYTES, SIZES, TYPES, Expressions, Scope
from idioms import IDIOMS

PARAMETERS = {
    "value": "int {}",
    "narrow": "uint8_t {}",
    "reference": "int &{}",
    "pointer": "int *{}",
    "shape": "dim3 {}",
    "config": "Config &{}",
    "kernel": "void (*{})()",
}


class Program(Expressions):
    def __init__(self, seed, index):
        super().__init__(random.Random(f"{seed}/{index}"))
        self.index, self.lines, self.indent = index, [], 0
        self.numbers = itertools.count()

    def name(self, prefix):
        return f"{prefix}{next(self.numbers)}"

    def emit(self, line):
        self.lines.append("  " * self.indent + line)

    @contextlib.contextmanager
    def braces(self, head, tail=""):
        self.emit(f"{head} {{".lstrip())
        self.indent += 1
        yield
        self.indent -= 1
        self.emit("}" + tail)

    def statements(self, scope, count):
        simple = [self.declare] * 4 + [self.assign] * 5 + [self.launch] * 3 + [self.call] * 2
        simple += [self.aggregate, self.alias, self.copy, self.leave, self.unseen, self.device]
        simple += [self.idiom] * 3
        compound = [self.branch] * 3 + [self.loop] * 2 + [self.switch, self.closure, self.unwind]
        compound += [self.tangle]
        for _ in range(count):
            self.pick(*simple, *(compound if scope.depth < 2 else []))(scope)

    def block(self, head, scope, tail="", **changes):
        with self.braces(head, tail):
            self.statements(scope.nested(**changes), self.pick(1, 1, 2, 3))

    def place(self, scope, *types):
        """A variable of one of the types, declared now if there is none."""
        found = [p for p in scope.places if not types or p.type in types]
        if found:
            return self.recent(found)
        name, of_type = self.name("v"), self.pick(*(types or TYPES))
        self.emit(f"{of_type} {name} = {self.constant()};")
        scope.add_place(name, of_type)
        return scope.places[-1]

    def declare(self, scope):
        name, of_type = self.name("v"), self.pick(*TYPES)
        storage = self.pick(*[""] * 9, "const ", "static ", "static const ")
        value = self.constant() if self.chance(0.3) else self.integer(scope)
        self.emit(f"{storage}{of_type} {name} = {value};")
        if "const" in storage:
            scope.values.append(name)
        else:
            scope.add_place(name, of_type)

    def config(self, scope):
        name = self.name("c")
        a, b = (self.integer(scope, 1) for _ in range(2))
        members = (
            f"CAST(int, {a}), 4, {self.shape(scope)}, {self.pick(*BYTES)}, {{8, CAST(int, {b})}}"
        )
        self.emit(f"Config {name}{{{self.pick(members, members, f'CAST(int, {a})')}}};")
        scope.add_config(name)
        return name

    def aggregate(self, scope):
        kind, name = self.pick("dim", "config", "array", "kernel"), self.name("s")
        if kind == "dim":
            self.emit(f"dim3 {name} = {self.shape(scope)};")
            scope.add_dim(name)
        elif kind == "config":
            self.config(scope)
        elif kind == "array":
            items = ", ".join(f"CAST(int, {self.integer(scope, 0)})" for _ in range(3))
            declarator = self.pick(f"int {name}[3]", f"std::array<int, 3> {name}")
            self.emit(f"{declarator} = {{{items}}};")
            scope.arrays.append((name, 3))
            scope.add_place(f"{name}[{self.pick(0, 1, 2)}]", "int")
        else:
            self.emit(f"void (*{name})() = {self.kernel(scope)};")
            scope.kernels.append(name)
            scope.kernel_variables.append(name)

    def alias(self, scope):
        target, name = self.place(scope), self.name("p")
        peers = [p.text for p in scope.places if p.type == target.type]
        other, condition = self.pick(*peers), self.condition(scope, 0)
        if self.chance(0.5):
            bound = self.pick(target.text, f"{condition} ? {target.text} : {other}")
            self.emit(f"{target.type} &{name} = {bound};")
            scope.add_place(name, target.type)
        else:
            self.emit(f"{target.type} *{name} = &{target.text};")
            scope.pointers.append((name, peers))
            scope.add_place(f"(*{name})", target.type)

    def assign(self, scope):
        if scope.pointers and self.chance(0.2):
            name, peers = self.recent(scope.pointers)
            self.emit(f"{name} = &{self.pick(*peers)};")
        elif scope.kernel_variables and self.chance(0.2):
            self.emit(f"{self.recent(scope.kernel_variables)} = {self.kernel(scope)};")
        elif scope.arrays and self.chance(0.2):
            self.emit(f"{self.element(scope)} = {self.integer(scope, 1)};")
        else:
            target, limit = self.place(scope).text, self.pick(*SIZES)
            operator = self.pick("+=", "-=", "*=", "/=", "%=", "|=", "&=")
            self.emit(
                self.pick(
                    f"{target} = {self.constant()};",
                    f"{target} = {self.integer(scope)};",
                    f"{target} {operator} {self.integer(scope, 1)};",
                    self.pick(f"++{target};", f"{target}--;", f"{target} <<= 1;"),
                    f"if ({target} {self.pick('>', '>', '<')} {limit}) {target} = {limit};",
                )
            )

    def copy(self, scope):
        a = self.place(scope)
        b = self.place(scope, a.type).text
        forms = [f"std::swap({a.text}, {b});", f"memmove(&{a.text}, &{b}, sizeof {b});"]
        forms += [f"memset(&{a.text}, {self.pick(0, 1)}, {self.pick(1, f'sizeof {b}')});"]
        if scope.dims:
            forms += [f"{self.recent(scope.dims)} = {self.shape(scope)};"] * 2
        if scope.configs:
            forms += [f"{self.pick(*scope.configs)} = {self.pick(*scope.configs)};"]
        self.emit(self.pick(*forms))

    def idiom(self, scope):
        code, *variables = self.pick(*IDIOMS)
        names = {"x": self.name("x"), **{v: self.place(scope, "int").text for v in "vw"}}
        fresh = {
            "e": lambda: f"CAST(int, {self.integer(scope, 1)})",
            "k": lambda: str(self.pick(*SIZES)),
            "c": lambda: self.condition(scope, 0),
        }
        self.emit(re.sub(r"\$(.)", lambda m: names.get(m[1]) or fresh[m[1]](), code))
        variables = [variable.replace("$x", names["x"]) for variable in variables]
        for variable in variables:
            scope.add_place(variable, "int")
        if self.chance(0.6):
            probed = self.pick(*variables, *(names[v] for v in "vw" if f"${v}" in code))
            self.emit(f"LAUNCH({self.recent(scope.kernels)}, 1, {probed}, 0);")

    def tangle(self, scope):
        """More paths than the analysis can keep apart."""
        for _ in range(self.pick(4, 8)):
            with self.braces(
                f"if (unseenValue() > 32 {self.pick('&&', '||')} {self.condition(scope, 0)})"
            ):
                self.pick(self.assign, self.assign, self.copy)(scope.nested())

    def kernel(self, scope):
        a, b = self.recent(scope.kernels), self.pick(*scope.kernels)
        return f"({self.condition(scope, 0)} ? {a} : {b})" if self.chance(0.1) else a

    def launch(self, scope):
        grid = self.shape(scope) if self.chance(0.15) else 1
        block = self.shape(scope) if self.chance(0.5) else self.variable(scope)
        shared = self.shared_bytes(scope) if self.chance(0.4) else 0
        macro = "LAUNCH_BY_API" if self.chance(0.1) else "LAUNCH"
        self.emit(f"{macro}({self.recent(scope.kernels)}, {grid}, {block}, {shared});")

    def device(self, scope):
        name, kernel = self.name("d"), self.recent(scope.kernels)
        if self.chance(0.3):
            self.emit(f"cudaDeviceProp {name}; cudaGetDeviceProperties(&{name}, 0);")
            fields = ["major", "warpSize", "maxThreadsPerBlock", "sharedMemPerBlockOptin"]
            scope.values.append(f"{name}.{self.pick(*fields)}")
        elif f"own{self.index}" in scope.kernels and kernel.startswith("own"):
            call = f"OPT_IN({kernel}, {self.pick(self.pick(*BYTES), self.shared_bytes(scope))})"
            self.emit(
                self.pick(
                    f"{call};",
                    f"if ({call} != cudaSuccess) {scope.returns}",
                    f"static bool {name}; if (!{name}) {{ {call}; {name} = true; }}",
                )
            )
            self.statements(scope, self.pick(0, 1))
            self.emit(f"LAUNCH({kernel}, 1, 64, {self.shared_bytes(scope)});")

    def leave(self, scope):
        exits = [scope.returns] * 3 + ["throw 1;", "abort();"]
        exits += ["break;", "continue;"] * 4 * scope.in_loop
        condition = self.condition(scope)
        self.emit(self.pick(f"assert({condition});", *(f"if ({condition}) {e}" for e in exits)))

    def unseen(self, scope):
        target = self.place(scope, "int", "unsigned")
        forms = [f"unseenWrite(&{target.text});", f"{target.text} = unseenValue();"]
        forms += ["unseenCall();", "unseenMayThrow();"]
        forms += [f"unseenRun([&] {{ {target.text} += {self.constant()}; }});"]
        forms += [f"unseenWrite({name});" for name in scope.dims[-1:] + scope.configs[-1:]]
        if target.lasts and scope.in_program and self.chance(0.4):
            self.emit(f"unseenKeep(&{target.text});")
            self.emit(f"{target.text} = {self.constant()};")
            self.statements(scope, self.pick(0, 1))
            forms = ["unseenCall();"]
        self.emit(self.pick(*forms))

    def branch(self, scope):
        self.block(f"if ({self.condition(scope)})", scope)
        if self.chance(0.3):
            self.block(f"else if ({self.condition(scope)})", scope)
        if self.chance(0.4):
            self.block("else", scope)

    def switch(self, scope):
        labels = [f"case {n}:" for n in self.random.sample([0, 1, 2, 3, 4, 32, 64], 3)]
        labels.insert(self.pick(0, 3, 3), self.pick("default:", "default:", "case 100:"))
        with self.braces(f"switch ({self.variable(scope)}{self.pick('', ' % 4')})"):
            for label in labels:
                self.block(label, scope, self.pick(" break;", " break;", ""), depth=2)

    def loop(self, scope):
        v, i, bound = self.place(scope).text, self.name("i"), self.integer(scope, 1)
        size, trips = self.pick(*SIZES), self.pick(2, 3, 10, 40, 300)
        head, tail = self.pick(
            (f"for (int {i} = 0; {i} < {trips}; ++{i})", ""),
            (f"for ({self.pick(*TYPES)} {i} = 1; {i} <= {bound}; {i} += {self.pick(1, 32)})", ""),
            (f"for (int {i} = {size}; {i} > 0; {i} /= 2)", ""),
            (f"for (int {i} : {{32, {size}, 256}})", ""),
            (f"for (; {v} < {bound} && {v} < {size}; {v} *= 2)", ""),
            (f"while ({v} > {size} && ({v} /= 2))", ""),
            ("do", f" while (++{v} < {self.pick(trips, bound)});"),
        )
        inner = scope.nested(depth=scope.depth)
        if f" {i} " in head:
            inner.values.append(i)
        self.block(head, inner, tail, in_loop=True)

    def unwind(self, scope):
        target = self.place(scope)
        with self.braces("try"):
            if self.chance(0.5):
                value = f"CAST({target.type}, {self.constant()})"
                self.emit(f"Restore<{target.type}> {self.name('r')}{{{target.text}, {value}}};")
            inner = scope.nested()
            self.statements(inner, self.pick(1, 2))
            self.emit(self.pick("unseenMayThrow();", f"if ({self.condition(inner)}) throw 1;"))
            self.statements(inner, 1)
        self.block("catch (int)", scope)

    def procedure(self, scope, head, tail=""):
        """Defines a function of random parameters. `head` has places for its type and for them."""
        kinds = self.random.choices(list(PARAMETERS), [6, 1, 2, 1, 2, 1, 1], k=self.pick(1, 2))
        names = [self.name("a") for _ in kinds]
        has_result = self.chance(0.5)
        returns = f"return {self.constant()};" if has_result else "return;"
        inner = scope.nested(depth=1, in_loop=False, in_program=False, returns=returns)
        for kind, name in zip(kinds, names, strict=True):
            if kind in ("value", "reference", "narrow"):
                inner.add_place(name, "uint8_t" if kind == "narrow" else "int")
            elif kind == "pointer":
                inner.add_place(f"(*{name})", "int")
            else:
                add = {"shape": inner.add_dim, "config": inner.add_config}
                add.get(kind, inner.kernels.append)(name)
        parameters = ", ".join(PARAMETERS[k].format(n) for k, n in zip(kinds, names, strict=True))
        with self.braces(head.format("int" if has_result else "void", parameters), tail):
            self.statements(inner, self.pick(1, 2, 3))
            if self.chance(0.4):
                self.launch(inner)
            if has_result:
                self.emit(f"return {self.integer(inner)};")
        return kinds, has_result

    def closure(self, scope):
        name = self.name("f")
        # A copy of a captured pointer must not be aimed at a copy of a captured variable.
        inner = scope.nested(pointers=[])
        head = f"auto {name} = [{self.pick('&', '&', '=')}]({{1}}) mutable -> {{0}}"
        scope.procedures.append((name, *self.procedure(inner, head, ";")))
        self.statements(scope, self.pick(0, 1))
        self.call(scope)

    def call(self, scope):
        if not scope.procedures:
            return
        name, kinds, has_result = self.recent(scope.procedures)
        make = {
            "value": lambda: self.integer(scope, 1),
            "narrow": lambda: self.integer(scope, 1),
            "reference": lambda: self.place(scope, "int").text,
            "pointer": lambda: "&" + self.place(scope, "int").text,
            "shape": lambda: self.shape(scope),
            "config": lambda: self.recent(scope.configs) if scope.configs else self.config(scope),
            "kernel": lambda: self.kernel(scope),
        }
        call = f"CALL({name}({', '.join([make[kind]() for kind in kinds])}))"
        self.emit(f"{self.place(scope).text} = {call};" if has_result else f"{call};")

    def pure_function(self, scope):
        name, inner = self.name("g"), Scope()
        inner.values, inner.functions = ["a", "b"], scope.functions
        with self.braces(f"static int {name}(int a, int b)"):
            early = self.pick(self.integer(inner), f"{name}(a / 2, b) * 2")
            self.emit(f"if (a > {self.pick(*SIZES)}) return {early};")
            self.emit(f"return {self.integer(inner)};")
        scope.functions.append(name)

    def global_variable(self, scope):
        name = self.name("global")
        storage = self.pick("static ", "static ", "", "const ", "constexpr ")
        self.emit(f"{storage}int {name} = {self.pick(*SIZES)};")
        if storage.startswith("const"):
            scope.values.append(name)
        else:
            scope.add_place(name, "int")

    def launcher_class(self, scope):
        """Defines a class with methods, and returns the statements that make an object of it."""
        name, members = self.name("Launcher"), scope.nested()
        members.add_place("threads", "int")
        members.add_dim("block")
        virtual = self.pick("", "", "virtual ")
        with self.braces(f"struct {name}", ";"):
            self.emit(f"int threads = {self.pick(*SIZES)};")
            self.emit("dim3 block;")
            self.emit(f"explicit {name}(int n) : block(n, {self.pick(1, 2, 8)}) {{}}")
            self.emit(f"{virtual}int size() const {{ return {self.integer(members, 1)}; }}")
            members.values.append("size()")
            signature = self.procedure(members, "{} run({})")
        with self.braces(f"struct Other{name} : {name}", ";"):
            self.emit(f"using {name}::{name};")
            self.emit(f"int size() const {{ return threads + {self.pick(*SIZES)}; }}")

        def instantiate(inner):
            self.emit(f"{self.pick(name, 'Other' + name)} object({self.integer(inner, 1)});")
            self.emit(f"{name} &base = object;")
            inner.values.append("base.size()")
            inner.add_place("base.threads", "int")
            inner.procedures.append(("base.run", *signature))
            self.call(inner)

        return instantiate

    def generate(self):
        scope = Scope()
        scope.kernels = self.random.sample(["plain", "bounded"], 2)
        with self.braces(f"namespace p{self.index}"):
            if self.chance(0.25):
                # An opt-in outlasts the program, so it gets a kernel that no other launches.
                self.emit(f"KERNEL(own{self.index})")
                scope.kernels = [f"own{self.index}"]
            if self.chance(0.15):
                scope.add_place("unseenGlobal", "int")
            for _ in range(self.pick(0, 0, 1, 2)):
                self.pick(self.global_variable, self.pure_function)(scope)
            for _ in range(self.pick(0, 0, 1, 2)):
                name = self.name("helper")
                head = f"{self.pick('static', 'inline')} {{}} {name}({{}})"
                scope.procedures.append((name, *self.procedure(scope, head)))
            instantiate = self.launcher_class(scope) if self.chance(0.2) else None

            scope.in_program = True
            with self.braces(
                f'extern "C" void program{self.index}(int m, int n, unsigned u, size_t z)'
            ):
                inputs = [("m", "int"), ("n", "int"), ("u", "unsigned"), ("z", "size_t")]
                for name, of_type in self.random.sample(inputs, self.pick(0, 1, 1, 2, 3)):
                    scope.add_place(name, of_type)
                self.declare(scope)
                if instantiate:
                    instantiate(scope)
                self.statements(scope, self.pick(2, 4, 6, 8))
                self.launch(scope)
                self.launch(scope)
        return self.lines


if __name__ == "__main__":
    print('#include "prelude.h"\nKERNEL(plain)\nBOUNDED_KERNEL(bounded, 256)')
    for index in range(int(sys.argv[2])):
        print(*Program(sys.argv[1], index).generate(), sep="\n")
