package gitsrc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mergelog/gitsrc/internal/cache"
	"mergelog/gitsrc/internal/tree"
	"mergelog/model"
	"mergelog/model/build"
	"mergelog/model/label"
	"mergelog/model/release"
	"mergelog/model/text"
)

const (
	// The first snapshot has firstSnapshot commits, and each next one
	// snapshotGrowth times as many, so all of them cost little more than the last.
	firstSnapshot  = 200
	snapshotGrowth = 10
	progressEvery  = 1000
)

// streams reports whether part of the mainline is worth showing. For A..B it is
// not: what A excludes is known only when everything has been read.
func (l *loader) streams() bool { return l.opts.Publish != nil && l.span.base == model.Hash{} }

func (l *loader) firstRows(ctx context.Context) error {
	if !l.streams() {
		return nil
	}
	return l.readMainline(ctx, firstSnapshot, func(*model.Record) {})
}

// readMainline goes on until limit commits have been read in all, and shows them if there are more.
func (l *loader) readMainline(ctx context.Context, limit int, each func(*model.Record)) (err error) {
	l.mainline, err = l.walker.line(ctx, l.mainline, func(r *model.Record) bool {
		each(r)
		l.count(model.ReadingMainline)
		return len(l.walker.records) < limit
	})
	if err == nil && l.streams() && l.mainline != (model.Hash{}) && l.walker.known == nil {
		graph := model.NewGraph(l.walker.records, []model.Hash{l.span.tip})
		_, err = l.publish(ctx, build.Index(l.withSettings(build.Input{Graph: graph, Lines: []build.Line{{Name: l.span.name, Tip: l.span.tip}}})), true)
	}
	return err
}

func (l *loader) count(stage model.Stage) {
	if n := len(l.walker.records); n%progressEvery == 0 {
		l.report(model.Progress{Stage: stage, Done: n})
	}
}

// withSettings adds what an index takes from the repository's configuration.
func (l *loader) withSettings(in build.Input) build.Input {
	in.Remote, in.URLTemplate, in.Mailmap = l.Remote, l.rules.URL, l.mailmap
	return in
}

// index runs every stage, reading from git only what an earlier entry, which may be empty, lacks.
func (l *loader) index(ctx context.Context, key cache.Key, earlier *cache.Entry) (*cache.Entry, error) {
	known := earlier.Index
	paths := newPathFinder(ctx, l.store, l.Partial, known)
	if known != nil {
		l.walker.recall(known.Graph)
	}
	l.walker.objects = objects{l.store.reader(largeCache / 4)}

	// Paths start as soon as a commit and its parent have been read.
	var child *model.Record
	askForPaths := func(r *model.Record) {
		if child != nil && known == nil {
			paths.ask(treePair{r.Tree, child.Tree})
		}
		child = r
	}
	for limit := firstSnapshot * snapshotGrowth; l.mainline != (model.Hash{}); limit *= snapshotGrowth {
		if err := l.readMainline(ctx, limit, askForPaths); err != nil {
			return nil, err
		}
	}
	entry := &cache.Entry{Messages: earlier.Messages}
	in, err := l.readBranches(ctx, entry)
	if err != nil {
		return nil, err
	}
	if entry.Lines = in.Lines; key.Rows == earlier.Key.Rows && slices.Equal(in.Lines, earlier.Lines) && l.dangling == nil && l.storeErr == nil && sameCommits(in.Graph, known.Graph) {
		// Only tags, or branches that get no rows, have changed.
		same := *earlier
		same.Key, same.Index = cache.Key{}, build.WithReleases(known.Copy(), build.Releases(in))
		return &same, nil
	}
	ownershipFiles, err := l.readTips(in, entry, earlier)
	if err != nil {
		return nil, err
	}
	ownership, notices, err := readOwnership(l.walker.objects, ownershipFiles)
	if err != nil {
		return nil, err
	}
	labelled := label.Earlier{Memo: earlier.Labels}
	if known != nil {
		labelled.Labels = known.Labels
	}
	labeller := label.Prepare(label.Input{Remote: l.Remote, Ownership: ownership, Rules: l.rules}, labelled)
	if in.Changelog = entry.Changelogs.Entries; l.pullsVersion != "" {
		in.Pulls, l.storeErr = l.opts.Pulls.All()
	}
	// Building takes the most memory, and the commits' pages are not needed again.
	l.store.release()
	x, readings := build.Reindex(l.withSettings(in), earlier.Readings)
	if l.opts.CacheDir != "" || l.opts.Publish != nil {
		entry.Readings = readings
	}
	finished := paths.finish(x)
	// A reload keeps its old labels on show until the new ones are there.
	if l.opts.Publish != nil && known == nil {
		if _, err := l.publish(ctx, x, true); err != nil {
			return nil, err
		}
		x = x.Copy()
	}
	for waiting := true; waiting; {
		l.report(paths.progress())
		select {
		case <-finished:
			waiting = false
		case <-time.After(100 * time.Millisecond):
		}
	}
	if x, err = paths.fill(ctx, x); err != nil {
		return nil, err
	}
	x.Notices, x.AbsentChangelogs = slices.Concat(pathNotices(paths), messageNotices(x), notices, entry.Changelogs.Notices), entry.Changelogs.Absent
	l.report(model.Progress{Stage: model.Labelling})
	build.Refine(x, func(changes []build.Trees) []build.PatchID {
		ids, read := patchIDs(ctx, l.store, changes, earlier.Patches)
		entry.Patches = append(entry.Patches, read...)
		l.store.release()
		return ids
	})
	entry.Index, l.memo = labeller.Assign(x, x.Select(x.Graph.Find(l.refs["HEAD"]), nil))
	return entry, ctx.Err()
}

func sameCommits(a, b *model.Graph) bool {
	return slices.EqualFunc(a.Commits, b.Commits, func(x, y model.Commit) bool { return x.Hash == y.Hash })
}

// readBranches reads the rest of the graph, and settles which lines get rows.
func (l *loader) readBranches(ctx context.Context, entry *cache.Entry) (in build.Input, err error) {
	count := func(*model.Record) bool {
		l.count(model.ReadingBranches)
		return true
	}
	if err := l.walker.rest(ctx, []model.Hash{l.span.tip}, count); err != nil {
		return in, err
	}
	readable := func(lines []build.Line) []build.Line {
		return slices.DeleteFunc(lines, func(line build.Line) bool { return !l.reaches(ctx, "branch "+line.Name, line.Tip, count) })
	}
	l.lines = readable(l.lines)
	in = build.Input{Lines: l.lines, Remote: l.Remote, ReleaseTags: l.rules.ReleaseTags}
	for _, ref := range l.named(tagPrefix) {
		tag := model.Tag{Name: strings.TrimPrefix(ref, tagPrefix)}
		if !release.IsVersion(tag.Name) && !release.IsNamed(tag.Name, in.ReleaseTags) {
			continue
		}
		switch tag.Commit, tag.Time, err = l.objects.peel(l.refs[ref]); {
		case errors.Is(err, errNotACommit):
		case err != nil:
			l.leaveOut("tag "+tag.Name, err)
		case l.reaches(ctx, "tag "+tag.Name, tag.Commit, count):
			in.Tags = append(in.Tags, tag)
		}
	}
	in.Graph = l.graph(in)
	if tagged := readable(l.taggedLines(in.Graph, build.Releases(in))); len(tagged) > 0 {
		// HEAD stays last.
		in.Lines = slices.Insert(slices.Clone(l.lines), max(min(1, len(l.lines)), len(l.lines)-1), tagged...)
		if slices.ContainsFunc(tagged, func(line build.Line) bool { return in.Graph.Find(line.Tip) == model.NoCommit }) {
			in.Graph = l.graph(in)
		}
	}
	if err := cmp.Or(ctx.Err(), l.packDamage()); err != nil {
		return in, err
	}
	l.walker.records = map[model.Hash]*model.Record{}
	if l.span.tip != (model.Hash{}) && !onLines(in.Graph, l.lines, l.span.tip) {
		entry.Extra = l.tipLine()
	}
	in.Lines = append(slices.Clip(in.Lines), entry.Extra)
	return in, nil
}

func (l *loader) graph(in build.Input) *model.Graph {
	var tips []model.Hash
	for _, line := range in.Lines {
		tips = append(tips, line.Tip)
	}
	for _, tag := range in.Tags {
		tips = append(tips, tag.Commit)
	}
	return l.walker.graph(append(tips, l.span.tip))
}

const refetch = "`git fetch --refetch --no-filter`"

func pathNotices(p *pathFinder) (notices []string) {
	if p.absent {
		notices = append(notices, "this partial clone lacks trees, so files, path: and most labels are missing; "+refetch+" gets them")
	}
	if p.overLimit {
		notices = append(notices, fmt.Sprintf("paths are left out for merges past the limit of %s changed files, %d MB of paths or of one tree, or %s nested directories",
			text.Number(tree.MaxEntries), tree.MaxPathBytes>>20, text.Number(tree.MaxDepth)))
	}
	return notices
}

func messageNotices(x *model.Index) []string {
	for i := range x.Graph.Commits {
		if c := &x.Graph.Commits[i]; len(c.Message) > maxMessage/2 && strings.HasSuffix(c.Message, cutMark) {
			return []string{"messages over 1 MB are cut short, such as that of " + c.Hash.Short() + "; `git show` has them whole"}
		}
	}
	return nil
}
