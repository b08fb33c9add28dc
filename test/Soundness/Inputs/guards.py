"""Tests that a size is small enough, written so that an analysis may lose track of them.

Most false errors come from such a test. A row is any statements, then the condition. $s is the
size; the other marks are those of idioms.py.
"""

GUARDED_SIZES = [64, 256, 257, 1024, 1025, 2048, 4096, 4096]

GUARDS = [
    # Floating point.
    ("log2(double($s)) <= 10",),
    ("ceil($s / 32.0) <= 32",),
    ("sqrtf($s) <= 32.0f",),
    ("pow(double($s), 2) < 1.1e6",),
    ("lround($s / 1024.0) < 2",),
    ("$s * 0.25f <= 256",),
    ("tanh($s / 1024.0) < 0.77",),
    ("ilogb(double($s)) < 11",),
    ("float $x = $s; while ($x > 1024) $x /= 2;", "$x == $s"),
    # Bits.
    ("nextPowerOfTwo($s) <= 1024",),
    ("__builtin_clz($s) > 20",),
    ("__builtin_popcount($s - 1) <= 10",),
    ("__builtin_bswap32($s) < 0x80000",),
    ("(($s - 1) & ~1023) == 0",),
    # Containers and the heap.
    ("std::vector<char> $x($s);", "$x.size() <= 1024"),
    ("std::vector<int> $x; if ($s > 1024) $x.push_back($s);", "$x.empty()"),
    ("std::vector<int> $x = {64, 256, 1024};", "std::count($x.begin(), $x.end(), $s)"),
    ("std::vector<int> $x = {$k, 1024};", "$s <= $x.back()"),
    ('std::string $x = $s > 1024 ? "large" : "small";', '$x == "small"'),
    ("std::to_string($s).size() < 4",),
    ("std::map<int, int> $x = {{256, 1}, {1024, 2}};", "$x.find($s) != $x.end()"),
    ("std::map<int, int> $x; $x[256] = 1;", "$x[$s]"),
    ("std::set<int> $x = {64, 256, $k};", "$x.count($s)"),
    ('std::map<std::string, int> $x = {{"most", 1024}, {"most", 4096}};', '$s <= $x.at("most")'),
    (
        "std::map<int, int> $x; $x.emplace($s, 1); $x.erase(256);",
        "$x.upper_bound(1024) == $x.end()",
    ),
    ("std::map<int, int> $x = {{1, 4096}}; (--$x.end())->second = 1024;", "$s <= $x[1]"),
    ("static const std::set<int> $x = {64, 256, 1024};", "$x.find($s) != $x.end()"),
    ("std::set<int> $x = {2048, 4096, 1025};", "$x.insert($s).second"),
    ("std::vector<int> $x(8); $x.insert($x.end(), $s, 1);", "$x.size() <= 1032"),
    ("auto $x = std::make_shared<int>($s);", "*$x <= 1024"),
    ("std::shared_ptr<int> $x; if ($s <= 1024) $x = std::make_shared<int>();", "bool($x)"),
    ("int *$x = (int *)malloc(4); *$x = $s;", "*$x <= 1024"),
    ("std::optional<int> $x; if ($s <= 1024) $x = $s;", "$x.has_value()"),
    # Library calls.
    ("abs($s) <= 1024",),
    ('strcmp($s > 1024 ? "large" : "small", "small") == 0',),
    ('char $x[16]; snprintf($x, 16, "%d", $s);', "strlen($x) < 4"),
    ('$s <= atoi("1024")',),
    ("ldiv($s, 1025).quot == 0",),
    ("std::lcm($s, 1024) == 1024",),
    ("($s > 1024 ? typeid(long) : typeid(int)) == typeid(int)",),
    ("std::function<bool(int)> $x = [](int size) { return size <= 1024; };", "$x($s)"),
    # Unseen code, and state.
    ("$s <= unseenValue()",),
    ("static int $x = $s;", "$x <= 1024"),
    ("firstSize(64);", "firstSize($s) == $s"),
]
