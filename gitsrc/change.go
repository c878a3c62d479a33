package gitsrc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"mergelog/gitsrc/internal/pack"
	"mergelog/gitsrc/internal/tree"
	"mergelog/model"
)

// sides are a file before and after a merge.
type sides struct{ before, after tree.Entry }

// Files lists what a merge changed, without patches.
func (r *Repo) Files(x *model.Index, m *model.Merge) (model.Change, error) {
	change, _, err := listFiles(objects{r.store.reader(smallCache)}, x, m)
	return change, err
}

func listFiles(o objects, x *model.Index, m *model.Merge) (change model.Change, entries []sides, err error) {
	pair, known := treesOf(x, m)
	if !known {
		return model.Change{Absent: "This shallow clone ends here; `git fetch --deepen=1` gets the parent."}, nil, nil
	}
	err = o.differ().Diff(pair.before, pair.after, func(path []byte, before, after tree.Entry) {
		file := model.File{Path: string(path), Status: model.Modified}
		if before.Mode == 0 {
			file.Status = model.Added
		} else if after.Mode == 0 {
			file.Status = model.Deleted
		}
		change.Files, entries = append(change.Files, file), append(entries, sides{before, after})
	})
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		return model.Change{Absent: absent("this merge's trees", x, m)}, nil, nil
	}
	return change, entries, err
}

// absent names the command that makes git fetch just this merge's objects.
func absent(what string, x *model.Index, m *model.Merge) string {
	command := "show " + m.Hash.Short()
	if m.Base != model.NoCommit {
		command = "diff " + x.Graph.Commits[m.Base].Hash.Short() + " " + m.Hash.Short()
	}
	return fmt.Sprintf("This partial clone lacks %s; `git %s` fetches them.", what, command)
}

// maxPatches is the size, in bytes, past which a merge's further files get no patch.
const maxPatches = 64 << 20

// Diff is Files with patches. While it works it hands partial, if that is set,
// the files first and then the patches so far.
func (r *Repo) Diff(ctx context.Context, x *model.Index, m *model.Merge, partial func(model.Change)) (model.Change, error) {
	o := objects{r.store.reader(largeCache / 4)}
	change, entries, err := listFiles(o, x, m)
	if err != nil {
		return change, err
	}
	size, due, wait := 0, time.Now(), 50*time.Millisecond
	for i := range change.Files {
		if partial != nil && !time.Now().Before(due) {
			partial(model.Change{Files: slices.Clone(change.Files), Absent: change.Absent})
			due, wait = time.Now().Add(wait), wait*2
		}
		file := &change.Files[i]
		if size > maxPatches {
			file.Omitted = "past the 64 MB limit for one diff"
			continue
		}
		switch err := cmp.Or(ctx.Err(), makePatch(o, file, entries[i])); {
		case errors.Is(err, plumbing.ErrObjectNotFound):
			file.Omitted, change.Absent = "not in this clone", absent("the files' contents", x, m)
		case errors.Is(err, pack.ErrTooLarge):
			file.Omitted = tooLarge
		case err != nil:
			return change, err
		}
		size += len(file.Patch)
	}
	return change, nil
}
