package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheCheckOfPackagesFailsAnotherPackagesTag(t *testing.T) {
	var history strings.Builder
	for i, name := range []string{"oven", "wheel", "oven"} {
		message := fmt.Sprintf("Work (#%d)", i+1)
		fmt.Fprintf(&history, "commit refs/heads/main\nmark :%d\ncommitter Wren <wren@example.com> %d +0000\ndata %d\n%s\n", i+1, 1_600_000_000+i, len(message), message)
		fmt.Fprintf(&history, "M 100644 inline %s/Cargo.toml\ndata 2\n#%d\nreset refs/tags/%s-1.%d.0\nfrom :%d\n", name, i, name, i, i+1)
	}
	dir, h := loadHistory(t, history.String())
	for _, want := range []ratio{{3, 3}, {2, 3}} {
		figures, err := (&oracle{dir: dir, h: h}).packages()
		if err != nil || figures[0].ratio != want {
			t.Errorf("got %v, %v; want %v", figures, err, want)
		}
		h.Merges[1].FirstRelease = "oven-1.2.0"
	}
}
