package main

import (
	"slices"
	"testing"
)

func TestASectionIsCutWithItsPreReleases(t *testing.T) {
	const older = "## 1.1.0\n- Slew\n"
	for _, section := range []string{
		"## 1.2.0\n### Fixes\n- Park\n  - gently\n## 1.2.0-rc.1\n- Stop\n",
		"sky 1.2.0\n=========\n\n- Park\n- Stop\n",
	} {
		kept, cut := cutSection("# Changes\n"+section+older, "1.2.0")
		if kept != "# Changes\n"+older || !slices.Equal(bulletsOf(cut), []string{"- Park\n", "- Stop\n"}) {
			t.Errorf("kept %q, and cut %q", kept, cut)
		}
	}
}
