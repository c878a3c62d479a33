package change

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"mergelog/gitsrc"
	"mergelog/gitsrc/internal/tree"
	"mergelog/model"
	"mergelog/model/build"
)

// commitsPerRound is how many commits Follow looks at between two answers.
const commitsPerRound = 64

// alias is a name that a file or a directory had.
type alias struct {
	path string
	// left is the commit that gave it the name next, and NoCommit for the name asked for.
	left model.CommitID
	next string
}

// follower finds the names of a file or a directory along the mainline, and the commits that changed it.
type follower struct {
	fileWalk
	answers verdicts
	names   []alias
	caveat  string
}

// Follow is like Pickaxe for the commits that changed a file or a directory, under this name or an
// earlier one. As for `git log --follow`, a file that began as a copy has the history of its original.
func (s Source) Follow(ctx context.Context, mainline *model.Mainline, commits []model.CommitID, path string, judged func(model.CommitID, model.Finding)) (caveat string, err error) {
	f := &follower{
		fileWalk: fileWalk{readers: s.readers(gitsrc.LargeCache / 2), mainline: mainline, oldest: commits[len(commits)-1]},
		answers:  newVerdicts(commits, judged),
		names:    []alias{{path: path, left: model.NoCommit}},
	}
	atTip, err := f.first().Find(mainline.Graph.Commits[mainline.Tip].Tree, path)
	wasDir := slices.ContainsFunc(mainline.Paths, func(file string) bool { return file != path && model.IsWithin(file, path) })
	f.isDir = atTip.IsDir() || atTip.Mode == 0 && wasDir
	for i := 0; err == nil && i < len(f.names); i++ {
		err = f.walk(ctx, f.names[i])
	}
	for i := 0; err == nil && i < len(f.names); i++ {
		err = f.judgeCarried(ctx, f.names[i])
	}
	if gitsrc.IsAbsent(err) {
		err = errors.New("follow: needs the trees, which this partial clone lacks; " + gitsrc.Refetch + " gets them")
	}
	if err == nil {
		f.answers.finish()
	}
	return f.caveat, err
}

// walk goes back along the mainline under one name. A file's ends where it came from another.
func (f *follower) walk(ctx context.Context, name alias) (err error) {
	f.path, f.next = name.path, f.mainline.Tip
	if name.left != model.NoCommit {
		f.next = f.mainline.Graph.Commits[name.left].FirstParent()
	}
	f.version, err = f.versionIn(f.first(), f.next)
	for err == nil && f.next != model.NoCommit && f.path == name.path {
		var changes []fileChange
		changes, err = f.changes(ctx, commitsPerRound)
		if errors.Is(err, errShallow) {
			f.next, err = model.NoCommit, nil
		}
		for i := 0; i < len(changes) && err == nil; i++ {
			f.answers.found(changes[i].commit, model.Place{Path: name.path})
			err = f.findSource(ctx, changes[i])
		}
	}
	return err
}

// findSource notes the earlier name, if a change gave the file or the directory its present one.
func (f *follower) findSource(ctx context.Context, c fileChange) (err error) {
	switch {
	case c.commit == f.oldest || c.after.Mode == 0:
	case f.isDir:
		c.oldPath, err = f.movedFrom(ctx, c)
	case c.before.Mode == 0:
		err = f.followRename(ctx, &c, true)
	}
	if gitsrc.IsAbsent(err) {
		f.caveat = fmt.Sprintf("follow: cannot tell whether %s had another name before %s%s", c.path, f.mainline.Graph.Commits[c.commit].Hash.Short(), lacksContents)
		return nil
	}
	// A directory's walk goes on to the first commit, so a name that it has had twice needs only one.
	walked := f.isDir && slices.ContainsFunc(f.names, func(name alias) bool {
		return name.path == c.oldPath && (name.left == model.NoCommit || name.left >= c.commit)
	})
	if err == nil && c.oldPath != c.path && !walked {
		f.names = append(f.names, alias{c.oldPath, c.commit, c.path})
	}
	return err
}

// judgeCarried looks at the commits that came in through other merges. An earlier name counts in those
// that landed no later than its move, and in those of a branch that had not yet heard of the move.
func (f *follower) judgeCarried(ctx context.Context, name alias) error {
	g, paths := f.mainline.Graph, f.within(f.mainline.Index, name.path)
	carried := slices.DeleteFunc(slices.Sorted(maps.Keys(f.answers.open)), func(id model.CommitID) bool {
		return f.mainline.Landing(id) == id || g.Commits[id].IsEdge() || !f.mainline.MayTouch(id, paths)
	})
	at, moved := fileWalk{mainline: f.mainline, path: name.path, isDir: f.isDir}, fileWalk{mainline: f.mainline, path: name.next, isDir: f.isDir}
	changed := make([]bool, len(carried))
	err := f.each(ctx, len(carried), 8, func(r *reader, i int) error {
		before, errBefore := at.versionIn(r, g.Commits[carried[i]].FirstParent())
		after, errAfter := at.versionIn(r, carried[i])
		changed[i] = before != after
		if landing := f.mainline.Landing(carried[i]); changed[i] && name.left != model.NoCommit && landing > name.left {
			newName, errNew := moved.versionIn(r, carried[i])
			original, errOriginal := at.versionIn(r, name.left)
			changed[i] = newName.Mode == 0 && (f.isDir || original.Mode == 0)
			return errors.Join(errNew, errOriginal)
		}
		return errors.Join(errBefore, errAfter)
	})
	for i, commit := range carried {
		if changed[i] && err == nil {
			f.answers.found(commit, model.Place{Path: name.path})
		}
	}
	return err
}

// renamesIn returns the files that a commit changed, with each rename as one.
func (p *readers) renamesIn(ctx context.Context, mainline *model.Mainline, commit model.CommitID) ([]model.File, error) {
	pair, _ := build.TreesOf(mainline.Index, mainline.Graph.AsMerge(commit))
	files, err := p.first().changed(pair)
	if err != nil {
		return nil, err
	}
	files, lacking, err := p.findRenames(ctx, files, func(int) {})
	if err == nil && lacking {
		err = plumbing.ErrObjectNotFound
	}
	return files, err
}

// movedFrom returns the directory that a change moved to the one followed, or else that one itself. A move takes more than
// half of the old directory's files, and those are at least half of the new one's; a package split off another is no move.
func (f *follower) movedFrom(ctx context.Context, c fileChange) (string, error) {
	parent := f.mainline.Graph.Commits[c.commit].FirstParent()
	mostlyNew, err := f.first().isMostlyNew(c)
	if err != nil || !mostlyNew || parent == model.NoCommit {
		return c.path, err
	}
	files, errRenames := f.renamesIn(ctx, f.mainline, c.commit)
	came := map[string]int{}
	for _, file := range files {
		if file.RenamedFrom != "" && model.IsWithin(file.Path, c.path) && !model.IsWithin(file.RenamedFrom, c.path) {
			came[sourceDir(file, c.path)]++
		}
	}
	best := ""
	for _, dir := range slices.Sorted(maps.Keys(came)) {
		if dir != "." && came[dir] > came[best] {
			best = dir
		}
	}
	if best == "" {
		return c.path, errRenames
	}
	source, errSource := f.first().Find(f.mainline.Graph.Commits[parent].Tree, best)
	had, errHad := f.first().countFiles(source.Hash)
	has, errHas := f.first().countFiles(c.after.Hash)
	if 2*came[best] > had && 2*came[best] >= has {
		return best, errors.Join(errSource, errHad, errHas)
	}
	return c.path, errors.Join(errRenames, errSource, errHad, errHas)
}

// sourceDir returns the directory that lay as far above a renamed file as dir does now.
func sourceDir(file model.File, dir string) string {
	source := file.RenamedFrom
	for range strings.Count(file.Path[len(dir):], "/") {
		source = path.Dir(source)
	}
	return source
}

// isMostlyNew reports whether a directory's own listing has doubled, which spares most changes the search for renames.
func (r *reader) isMostlyNew(c fileChange) (bool, error) {
	if c.before.Mode == 0 {
		return true, nil
	}
	before, errBefore := r.EncodedObjectSize(plumbing.Hash(c.before.Hash))
	after, errAfter := r.EncodedObjectSize(plumbing.Hash(c.after.Hash))
	return 2*before <= after, errors.Join(errBefore, errAfter)
}

func (r *reader) countFiles(dir model.Hash) (n int, err error) {
	err = r.Diff(model.Hash{}, dir, func([]byte, tree.Entry, tree.Entry) { n++ })
	return n, err
}
