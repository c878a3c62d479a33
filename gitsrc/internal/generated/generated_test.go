package generated

import (
	"syscall"
	"testing"
)

// Unlike os.Exit, syscall.Exit skips the race detector's one-second wait.
func TestMain(m *testing.M) { syscall.Exit(m.Run()) }

const rootAttributes = "\ufeff# made by tools\r\n*.snap linguist-generated=true\r\n/crds/** text linguist-generated\n\"a b\" gitlab-generated\n" +
	"vendor/ours/** -linguist-vendored\nyarn.lock linguist-generated=false\n{a,b}.txt linguist-vendored\n"

func TestAttributesWinOverNames(t *testing.T) {
	attributes := map[string]string{"": rootAttributes, "crds/hand/": "*.yaml !linguist-generated"}
	c := Classifier{Read: func(dir string) []byte { return []byte(attributes[dir]) }}
	for file, want := range map[string]bool{
		"main.go": false, "vendor.go": false, "a/vendor/b/c.go": true, "api/zz_generated.deepcopy.go": true, "go.sum": true,
		"ui/a.snap": true, "crds/v1/a.yaml": true, "ui/crds/a.yaml": false, "crds/hand/a.yaml": false, "a b": true,
		"vendor/ours/a.go": false, "yarn.lock": false, "a.txt": false, "{a,b}.txt": true,
	} {
		if c.Is(file) != want {
			t.Errorf("%s: got %t", file, !want)
		}
	}
}

func FuzzAttributes(f *testing.F) {
	f.Add(rootAttributes, "crds/a.yaml")
	f.Fuzz(func(t *testing.T, attributes, file string) {
		c := Classifier{Read: func(string) []byte { return []byte(attributes) }}
		if first := c.Is(file); c.Is(file) != first {
			t.Error("remembered attributes give another answer")
		}
	})
}
