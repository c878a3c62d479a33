package outline

import (
	"strings"
	"testing"

	"mergelog/gitsrc/internal/lines"
)

// Each source has a function that holds HERE. ‹ and › mark its first and last lines.
var sources = []struct{ file, want, source string }{
	{"a.go", "Oven.Heat", "type Heater struct{}\n\nfunc (w Wheel) Heat() {}\n\n‹func (o *Oven[T]) Heat(\n\tn int,\n) error {\n\ts := `\nkind: Oven\n`\nloop:\n\tfor x() {\n\t\tgo func() {\n\t\t\tHERE\n\t\t}()\n\t}\n›}\n\n// Cool cools.\nfunc Cool() {}\n"},
	{"a.py", "Oven.heat", "class Oven:\n    @overload\n    def heat(self): ...\n‹    async def heat(\n        self,\n    ) -> None:\n        s = \"\"\"\ntext\n\"\"\"\n        try:\n            HERE\n        finally:\n›            pass\n\n    def cool(self):\n        pass\n"},
	{"a.rs", "Oven.heat", "impl<T> Heater for Oven<T> {\n‹    pub(crate) async fn heat<U>(&self)\n    where\n        U: Hot,\n    {\n        match x(1) {\n            Some(y) => {\n                HERE\n            }\n        }\n›    }\n}\n"},
	{"a.ts", "heat", "export function heat(a: string): void\n‹export function heat({\n  a,\n}: Options): void {\n  each(a, () => {\n    if (a) {\n      HERE\n    }\n  })\n›}\n"},
	{"a.ts", "Oven.heat", "class Oven {\n‹  private async heat<T>(\n    a: T,\n  ): Promise<void> {\n    cool(\n      HERE,\n    )\n›  }\n}\n"},
	{"a.js", "heat", "‹export const heat = async (a) => {\n  const b = (a + 1) * 2\n  HERE\n›}\n"},
	{"a.js", "oven.heat", "const oven = {\n‹  heat(a) {\n    HERE\n›  },\n  cool() {\n  },\n}\n"},
	{"a.c", "heat", "static int heat(void);\n\n‹static struct oven *heat(int a,\n\t\t\t int b)\n{\n\tstruct oven *o = {\n#ifdef X\n\t\tHERE\n#endif\n\t};\nout:\n\treturn o;\n›}\n"},
	{"a.cc", "Oven.heat", "‹void Oven::heat(int a) const {\n  HERE;\n›}\n"},
	{"A.java", "Oven.heat", "public class Oven {\n‹    public List<Pot> heat(int a)\n            throws Crack {\n        while (hot()) {\n            HERE;\n        }\n›    }\n}\n"},
	{"a.kt", "Oven.heat", "‹suspend fun <T> Oven.heat(a: T) {\n    repeat(3) {\n        HERE\n    }\n›}\n"},
	{"a.rb", "Oven.hot?", "class Oven\n‹  def self.hot?(a)\n    HERE\n  rescue Crack\n    false\n›  end\nend\n"},
	{"a.php", "Oven.heat", "class Oven\n{\n‹    public function heat($a): void\n    {\n        HERE;\n›    }\n}\n"},
	{"a.sh", "heat", "‹heat() {\n  HERE\n›}\n"},
}

func TestAFunctionIsFoundByALineAndByItsName(t *testing.T) {
	for _, c := range sources {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			lineOf := func(mark string) int {
				before, _, _ := strings.Cut(c.source, mark)
				return strings.Count(before, "\n")
			}
			want := lines.Range{Start: lineOf("‹"), End: lineOf("›") + 1}
			f := New(c.file, lines.Split(strings.NewReplacer("‹", "", "›", "", "\n", lineEnd).Replace(c.source)), nil)
			for _, line := range []int{want.Start, lineOf("HERE"), want.End - 1} {
				if got, _ := f.Around(line); got.FullName() != c.want || got.Lines != want {
					t.Errorf("%s, line %d: got %v, want %s %v", c.file, line, got, c.want, want)
				}
			}
			if got := f.Named(c.want); len(got) != 1 || got[0].Lines != want {
				t.Errorf("%s: %s names %v, want %v", c.file, c.want, got, want)
			}
		}
	}
}

func TestASectionEndsWhereTheDriverStartsTheNext(t *testing.T) {
	source := lines.Split("func Heat() {\n}\n\n// Limit is a limit.\nconst Limit = 1\nSKIP me\nSKIP\nfunc Cool() {\n}\n")
	for _, c := range []struct {
		driver, pattern string
		end             int
	}{{"", "", 4}, {"unknown", "", 4}, {"golang", "", 7}, {"golang", "!me$\n^[A-Z]+", 6}} {
		driver, err := NewDriver(c.driver, c.pattern)
		f := New("a.go", source, driver)
		if got := f.Section(f.Named("Heat")[0]); err != nil || got.End != c.end {
			t.Errorf("%v: got %v, %v", c, got, err)
		}
	}
}

func FuzzOutline(f *testing.F) {
	for _, c := range sources {
		f.Add(c.file, c.source, c.want)
	}
	f.Fuzz(func(t *testing.T, name, source, wanted string) {
		all := lines.Split(source)
		file := New(name, all, nil)
		for _, function := range file.Named(wanted) {
			if section := file.Section(function); section.IsEmpty() || section.End > len(all) {
				t.Errorf("got %v in %d lines", section, len(all))
			}
		}
	})
}
