package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"mergelog/gitsrc"
	"mergelog/gitsrc/internal/lines"
	"mergelog/gitsrc/internal/tree"
	"mergelog/model"
)

// Blame finds the merge that last changed each line of a file as it is at the
// mainline's tip, following renames, as `git blame --first-parent` does. Given
// line numbers, it stops when it has found theirs.
func (s Source) Blame(ctx context.Context, mainline *model.Mainline, path string, only ...int) (*model.Blame, error) {
	return blame(ctx, s.readers(gitsrc.SmallCache), mainline, path, only)
}

// unblamed is a line, by its position in the file asked for and in the version reached.
type unblamed struct{ final, current int }

// blamer passes a file's lines back from version to version, until a change takes them.
type blamer struct {
	fileWalk
	*model.Blame
	content string
	pending []unblamed
}

func blame(ctx context.Context, p *readers, mainline *model.Mainline, path string, only []int) (*model.Blame, error) {
	b := &blamer{fileWalk: fileWalk{readers: p, mainline: mainline, next: mainline.Tip, path: path}, Blame: &model.Blame{Path: path}}
	if err := b.open(); err != nil {
		return nil, err
	}
	// A file's versions are deltas of each other, so a reader must hold a good many.
	p.grow(min(32*len(b.content), gitsrc.LargeCache/4))
	all := lines.Split(b.content)
	b.Lines = make([]model.BlamedLine, len(all))
	for i, s := range all {
		b.Lines[i] = model.BlamedLine{Text: s, Row: model.NoRow, Commit: model.NoCommit}
		if only == nil || slices.Contains(only, i+1) {
			b.pending = append(b.pending, unblamed{i, i})
		}
	}
	// Rounds grow, since the answer for a few lines may come early, but only as far as memory allows.
	var err error
	for n := 16; err == nil && len(b.pending) > 0 && b.next != model.NoCommit; n = min(2*n, 256) {
		err = b.round(ctx, min(n, 2+maxDiffedFile/(1+len(b.content))))
	}
	switch {
	case errors.Is(err, errShallow):
		b.Absent = "This shallow clone ends before the oldest lines were written; `git fetch --unshallow` gets the rest."
	case gitsrc.IsAbsent(err):
		b.Absent = "This partial clone lacks the file's earlier versions; " + b.fetchAdvice() + "."
	case err != nil:
		return nil, err
	}
	if len(b.pending) == 0 {
		b.Absent = ""
	}
	return b.Blame, nil
}

func (b *blamer) fetchAdvice() string {
	return fmt.Sprintf("`git blame --first-parent %s -- FILE` fetches this file's, and %s all", b.mainline.Graph.Commits[b.mainline.Tip].Hash.Short(), gitsrc.Refetch)
}

// open reads the file at the tip.
func (b *blamer) open() error {
	if b.next == model.NoCommit {
		return errors.New("there are no commits yet, and so no file to blame")
	}
	tip := &b.mainline.Graph.Commits[b.next]
	e, err := b.first().Find(tip.Tree, b.path)
	var content, omitted string
	switch {
	case gitsrc.IsAbsent(err):
		omitted = notInClone
	case err != nil:
		return err
	case e.Mode == 0:
		return &model.NoFileError{Path: b.path, Commit: tip.Hash}
	case e.IsDir():
		return fmt.Errorf("%s is a directory; name a file, or use path: to list its merges", cmp.Or(b.path, "."))
	case e.IsSubmodule():
		return fmt.Errorf("%s is a submodule; path: lists the merges that moved it", b.path)
	default:
		content, omitted, err = b.first().text(model.Version(e))
		if err != nil {
			return err
		}
	}
	switch omitted {
	case notInClone:
		return fmt.Errorf("this partial clone lacks the contents of %s; %s", b.path, b.fetchAdvice())
	case "":
		b.version, b.content = model.Version(e), content
		return nil
	}
	return fmt.Errorf("%s is %s; follow: lists the merges that changed it", b.path, omitted)
}

// round reads and compares the next versions on all cores, and then takes them in order.
func (b *blamer) round(ctx context.Context, n int) error {
	changes, walkErr := b.changes(ctx, n)
	if added := addition(changes); added != nil {
		walkErr = b.followRename(ctx, added, false)
		if walkErr != nil {
			changes = changes[:len(changes)-1]
		}
	}
	versions, failures := make([]string, len(changes)+1), make([]error, len(changes))
	versions[0] = b.content
	if err := b.each(ctx, len(changes), 8, func(r *reader, i int) error {
		// A file that took the place of a link or a submodule has none of its lines.
		before, after := tree.Entry(changes[i].before), tree.Entry(changes[i].after)
		sameKind := before.IsFile() == after.IsFile() && !before.IsSubmodule()
		if before.Mode != 0 && sameKind {
			data, err := r.Borrow(before.Hash, plumbing.BlobObject)
			versions[i+1], failures[i] = string(data), err
		}
		return nil
	}); err != nil {
		return err
	}
	edits := make([][]lines.Edit, len(changes))
	if err := b.each(ctx, len(changes), 2, func(_ *reader, i int) error {
		edits[i] = lines.CompareText(versions[i+1], versions[i])
		return nil
	}); err != nil {
		return err
	}
	for i, change := range changes {
		if len(b.pending) == 0 || failures[i] != nil {
			return failures[i]
		}
		b.content = versions[i+1]
		b.pass(change, edits[i])
	}
	return walkErr
}

// pass gives a change the lines that it wrote, and renumbers the others for the version before it.
func (b *blamer) pass(c fileChange, edits []lines.Edit) {
	row, shift, kept := b.mainline.RowFor(c.commit, c.path), 0, b.pending[:0]
	for _, u := range b.pending {
		for ; len(edits) > 0 && edits[0].New+edits[0].Added <= u.current; edits = edits[1:] {
			shift += edits[0].Deleted - edits[0].Added
		}
		if len(edits) == 0 || u.current < edits[0].New {
			kept = append(kept, unblamed{u.final, u.current + shift})
			continue
		}
		e, line := edits[0], &b.Lines[u.final]
		line.Row, line.Commit, line.Written = row, c.commit, model.Place{Path: c.path, Line: u.current + 1}
		if c.before.Mode != 0 {
			line.Before = model.Place{Path: c.oldPath, Line: max(1, e.Old+min(u.current-e.New+1, e.Deleted))}
		}
	}
	b.pending = kept
}
