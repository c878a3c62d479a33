package tui

import (
	"os"
	"testing"

	"github.com/muesli/termenv"

	"mergelog/gitsrc/workspace"
	"mergelog/model/config"
)

// BenchmarkFrame is one Update and one View while j is held. Rendering a body is no part of
// a frame, so it is not timed. It uses the demo unless MERGELOG_BENCH_REPO is set.
func BenchmarkFrame(b *testing.B) {
	source := demoSource(b)
	if dir := os.Getenv("MERGELOG_BENCH_REPO"); dir != "" {
		var err error
		if source, err = workspace.Open(dir, workspace.Options{NoCache: true}); err != nil {
			b.Fatal(err)
		}
	}
	d := newDriver(b, source, Options{Query: "fix", Settings: config.Settings{Theme: "dark"}}, 160, 45, termenv.ANSI256)
	defer d.stop()
	d.settle()
	for b.Loop() {
		key := "j"
		if d.list.Selected() == d.list.Items[len(d.list.Items)-1] {
			key = "g"
		}
		d.send(keyMsg(key))
		d.View()
		b.StopTimer()
		d.settle()
		b.StartTimer()
	}
}
