//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"

	"mergelog/gitsrc/workspace"
	"mergelog/model/query"
	"mergelog/model/repository"
)

const members, mergesEach = 20, 5_000

// generateWorkspace returns a directory of cached repositories.
func (b *bench) generateWorkspace() string {
	for i := range members {
		b.imported(filepath.Join("workspace", "part"+strconv.Itoa(i)), func(w io.Writer) { writeHistory(w, mergesEach) })
	}
	dir := filepath.Join(b.scratch, "workspace")
	b.command(dir, b.mergelog, "-w", ".", "list")()
	return dir
}

// workspace measures the browser on many repositories, given its peak memory.
func (b *bench) workspace(dir string, megabytes float64) {
	name, one := fmt.Sprintf("%d cached repositories of %d merges: ", members, mergesEach), filepath.Join(dir, "part0")
	newest := func() *exec.Cmd { return in(one, b.mergelog, "list", "-n", "1") }
	starts := b.alternate(runs, b.untilShown(newest(), b.mergelog, "-w", dir), b.untilShown(newest(), b.mergelog))
	b.row(name+"first rows", ms(starts[0].took), "one: "+ms(starts[1].took), ratio(starts[0].took, starts[1].took), "≤ 1.5×")
	b.row(name+"peak memory", fmt.Sprintf("%.0f MB", megabytes), "", "", "≤ 600 MB")

	ctx := context.Background()
	set, err := workspace.OpenSet(dir, ".", workspace.Options{})
	b.check(err)
	if err != nil {
		return
	}
	h, err := set.Load(ctx, repository.SetLoad{Needs: query.NeedsText | query.NeedsPaths})
	b.check(err)
	if err != nil {
		return
	}
	for _, snapshot := range h.Snapshots {
		set.Of(snapshot).PrepareSearch(snapshot)
	}
	median, worst := b.typing(func(request query.Request) error {
		_, err := set.Search(ctx, h, request, nil)
		return err
	})
	b.row(name+"one keystroke", "median "+ms(median)+", worst "+ms(worst), "", "", "median ≤ 16 ms")
}
