package trace

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// Unlike os.Exit, syscall.Exit skips the race detector's one-second wait.
func TestMain(m *testing.M) { syscall.Exit(m.Run()) }

var files = strings.Fields(`main.go command.go log/log.go pkg/runtime/panic.go pkg/oven/heat.go pkg/oven/heat_test.go pkg/a/doc.go pkg/b/doc.go
	vendor/example.org/clay/mix.go src/kiln/fire.py util.py json/decoder.py src/lib.rs crates/glaze/src/dip.rs src/main/java/org/kiln/Oven.java
	web/src/app.ts index.js app/(shop)/[id]/page.tsx Oven/Heat.cs src/main/kotlin/Glaze.kt app/any/Wheel.kt services/api/handlers/auth.py`)

var traces = map[string]string{
	// Go
	"goroutine 1 [running]:\npanic({0x1})\n\t/usr/local/go/src/runtime/panic.go:770 +0x132\nlog.Panic()\n\t/opt/hostedtoolcache/go/1.22.1/x64/src/log/log.go:9 +0x1\n" +
		"example.org/kiln/pkg/oven.Heat()\n\t/home/w/kiln/pkg/oven/heat.go:12 +0x1d\n\t/home/w/go/pkg/mod/example.org/cli@v1.2.3/command.go:983\n\t/home/w/kiln/main.go:8": "pkg/oven/heat.go:12 main.go:8",
	"\truntime/panic.go:7\n\texample.org/kiln/main.go:3 +0x1\n\texample.org/cli@v1.2.3/command.go:9\n\texample.org/clay@v0.1.0/mix.go:4": "main.go:3 vendor/example.org/clay/mix.go:4",
	"\t/root/go/pkg/mod/example.org/kiln@v1.0.0/command.go:5 +0x1\n\t/root/go/pkg/mod/example.org/other@v1.0.0/log/log.go:5":             "command.go:5",
	"\t/go/src/example.org/other/command.go:4\n\t/go/src/example.org/kiln/pkg/oven/heat.go:2\n\t/go/src/example.org/other/log/log.go:4":  "pkg/oven/heat.go:2",
	"\t/go/src/example.org/other/command.go:4":                                  "",
	"--- FAIL: TestHeat\n    heat_test.go:31: too cold\n    doc.go:1: which":    "pkg/oven/heat_test.go:31 pkg/a/doc.go,pkg/b/doc.go:1",
	"\x1b[1m./pkg/oven/heat.go:3:14:\x1b[0m undefined: x\r\n":                   "pkg/oven/heat.go:3",
	`{"stacktrace":"main.a\n\t/w/pkg/oven/heat.go:12\nmain.b\n\t/w/main.go:4"}`: "pkg/oven/heat.go:12 main.go:4",
	// Python
	`  File "/my app/src/kiln/fire.py", line 7, in light` + "\n" + `  File "/usr/lib/python3.11/json/decoder.py", line 3` + "\n" + `  File "/opt/other/util.py", line 2`: "src/kiln/fire.py:7",
	`File "/v/lib/python3.12/site-packages/kiln/fire.py", line 7` + "\n" + `File "/v/lib/python3.12/site-packages/clay/util.py", line 2`:                                 "src/kiln/fire.py:7",
	`File "/app/handlers/auth.py", line 9`: "services/api/handlers/auth.py:9",
	// Rust
	"thread 'main' panicked at src/lib.rs:4:5:\n at /rustc/90b35a62/library/core/src/lib.rs:7:1\n at ./crates/glaze/src/dip.rs:9:2\n" +
		" at /home/w/.cargo/registry/src/index-6f17/clay-1.0.2/src/lib.rs:3:1\n --> src/lib.rs:2:1": "src/lib.rs:4 crates/glaze/src/dip.rs:9 src/lib.rs:2",
	// Java
	"\tat org.kiln.Oven$1.<init>(Oven.java:12)\n\tat app//org.kiln.Oven.lambda$heat$0(Oven.java:5) ~[a.jar:1]\n\tat java.base/org.other.Oven.run(Oven.java:8)": "src/main/java/org/kiln/Oven.java:12 src/main/java/org/kiln/Oven.java:5",
	// JavaScript
	"    at f (/srv/web/src/app.ts:3:9)\n    at /srv/node_modules/clay/index.js:1:1\n    at run (node:internal/index.js:5:1)\n    at file:///srv/index.js:2:2": "web/src/app.ts:3 index.js:2",
	"f@http://example.com:3000/src/app.ts?t=17:8:1\n at P (webpack-internal:///(rsc)/./app/(shop)/[id]/page.tsx:6:2)":                                          "web/src/app.ts:8 app/(shop)/[id]/page.tsx:6",
	"web/src/app.ts(14,3): error TS2304": "web/src/app.ts:14",
	// Others
	`   at Oven.Heat() in C:\Users\Wren Finch\kiln\Oven\Heat.cs:line 22`:                                         "Oven/Heat.cs:22",
	"Too hot in /var/www/my site/web/src/app.ts on line 12\nMy Tools/Dip.cs(3,1): error":                         "web/src/app.ts:12 My Tools/Dip.cs:3",
	"\tat org.kiln.GlazeKt.main(Glaze.kt:2)\n\tat org.kiln.spin.A.b(Wheel.kt:3)\n\tat org.other.A.b(Wheel.kt:4)": "src/main/kotlin/Glaze.kt:2 app/any/Wheel.kt:3",
	" at /rust/deps/hashes-0.1.24/src/lib.rs:12:9":                                                               "",
	"\texample.org/kiln/pkg/v2/a/doc.go:3":                                                                       "pkg/a/doc.go:3",
	"make: *** [util.py:3: all] Error 1\n[WARN][pkg/oven/heat.go:7] cold":                                        "util.py:3 pkg/oven/heat.go:7",
	`   at Oven.Heat() in C:\work\kiln\Oven\Heat.cs:line 22`:                                                     "Oven/Heat.cs:22",
	"12:30:45 dial 10.0.0.1:443 example.org:80 main.go:0":                                                        "",
}

func locate(input string) (found []Match) {
	return slices.DeleteFunc(project().Locate(Parse(input)), func(m Match) bool { return m.Files == nil })
}

func project() *Project {
	contents := map[string]string{
		"go.mod": "module example.org/kiln\nrequire example.org/clay v0.1.0\n", "pkg/go.mod": "module example.org/kiln/pkg/v2\n",
		"app/any/Wheel.kt": "package org.kiln.spin\n",
	}
	p := &Project{Files: append(files, "My Tools/Dip.cs"), Modules: map[string]string{}, Read: func(file string) []byte { return []byte(contents[file]) }}
	p.AddManifest("go.mod")
	p.AddManifest("pkg/go.mod")
	return p
}

func TestAFrameNamesItsDependency(t *testing.T) {
	for frame, want := range map[string]string{
		"/w/go/pkg/mod/example.org/!big!pot/v2@v2.1.0/a/b.go:1":                "example.org/BigPot/v2",
		"example.org/cli@v1.2.3/command.go:9":                                  "example.org/cli",
		"/w/kiln/vendor/example.org/clay/mix.go:4":                             "example.org/clay",
		"/s/node_modules/.pnpm/@a+b@1.0.0/node_modules/@a/b/index.js:1:1":      "@a/b",
		"/w/.cargo/registry/src/index-6f17/wet-clay-1.0.2-rc.1/src/lib.rs:3:1": "wet-clay",
		"/rust/deps/hashes-0.1.24/src/lib.rs:12:9":                             "",
		"/w/go/pkg/mod/golang.org/toolchain@v0.0.1-go1.22.0/src/os/file.go:1":  "",
		"/w/go/pkg/mod/example.org/kiln@v1.0.0/command.go:5":                   "",
	} {
		if got := project().Locate(Parse(frame))[0].Package.Name; got != want {
			t.Errorf("%s: got %q, want %q", frame, got, want)
		}
	}
}

func TestOnlyTheProjectsFramesAreFound(t *testing.T) {
	for input, want := range traces {
		var got []string
		for _, m := range locate(input) {
			got = append(got, fmt.Sprintf("%s:%d", strings.Join(m.Files, ","), m.Line))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\ngot %s, want %s", input, got, want)
		}
	}
}

func FuzzTrace(f *testing.F) {
	for input := range traces {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		for _, m := range locate(input) {
			if m.Line < 1 || !slices.Contains(project().Files, m.Files[0]) {
				t.Errorf("got %+v", m)
			}
		}
	})
}
