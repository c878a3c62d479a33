package gitsrc

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"mergelog/gitsrc/internal/cache"
	"mergelog/model"
	"mergelog/model/build"
	"mergelog/model/config"
	"mergelog/model/label"
)

// Options say what to load, and whom to tell along the way.
type Options struct {
	// Range is a revision or A..B; empty means HEAD.
	Range string
	// Rules are the user's, which are laid over the repository's.
	Rules config.Rules
	// CacheDir is empty for no cache.
	CacheDir string
	// NoText says that the commits' messages and the merges' bodies will not be looked at. They may then be empty.
	NoText bool
	// NoPaths says, with NoText, the same of the changed paths.
	NoPaths bool
	// Pulls is nil where nothing has been synced.
	Pulls Pulls
	// Publish, if set, receives each snapshot, the last one too.
	Publish func(*model.Snapshot)
	// Progress, if set, is called many times a second.
	Progress func(model.Progress)
}

// loader is one run of Load.
type loader struct {
	*resolver
	opts    Options
	name    string
	span    span
	rules   config.Rules
	lines   []build.Line
	walker  *walker
	mailmap string
	// mainline is the next first parent of the tip that has not been read.
	mainline model.Hash
	// pullsVersion is that of the synced records, and storeErr says why there are none.
	pullsVersion string
	storeErr     error
	// memo is set once labels have been assigned.
	memo func() label.Memo
	// dangling are the branches and tags that were left out, the first of them for that cause.
	dangling      []string
	danglingCause error
}

func (r *Repo) newLoader(opts Options, withTags bool) (*loader, error) {
	res, err := r.resolver(withTags)
	if err != nil {
		return nil, err
	}
	l := &loader{resolver: res, opts: opts, name: r.name}
	rules, err := res.repoRules()
	if err != nil {
		return nil, err
	}
	if l.span, err = res.span(opts.Range); err != nil {
		return nil, err
	}
	l.rules, l.mainline = opts.Rules.Over(rules), l.span.tip
	l.lines = res.lines(l.rules)
	var notices []string
	l.mailmap, notices = res.mailmap()
	l.span.notices = append(l.span.notices, notices...)
	l.walker = &walker{objects: res.objects, store: r.store, shallow: res.shallow, records: map[model.Hash]*model.Record{}}
	return l, nil
}

// Load reads the repository as it is now, and returns the complete history.
func (r *Repo) Load(ctx context.Context, opts Options) (*model.Snapshot, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	entry := r.last.Load()
	// A screenful from git comes sooner than a whole index from the cache, or than all the tags.
	if entry == nil && opts.Publish != nil {
		first, err := r.newLoader(opts, opts.Range != "")
		if err == nil {
			err = first.firstRows(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	l, err := r.newLoader(opts, true)
	if err != nil {
		return nil, err
	}
	if opts.Pulls != nil {
		l.pullsVersion, l.storeErr = opts.Pulls.Version()
	}
	key, cacheable := l.key(), opts.CacheDir != "" && l.identity != ""
	fresh := func(e *cache.Entry) bool { return e != nil && e.Key == key && l.covers(e) }
	if entry == nil && cacheable {
		var brief *cache.Brief
		if opts.NoText {
			brief = &cache.Brief{Key: key, NoPaths: opts.NoPaths}
		}
		if entry = cache.ReadBrief(opts.CacheDir, l.identity, brief); entry != nil && entry.Brief && !fresh(entry) {
			entry = cache.Read(opts.CacheDir, l.identity)
		}
	}
	if cacheable && opts.Range != "" && !fresh(entry) && (entry == nil || !onLines(entry.Index.Graph, l.lines, l.span.tip)) {
		if aside := cache.Read(opts.CacheDir, l.identity+cache.Aside); entry == nil || fresh(aside) {
			entry = aside
		}
	}
	if fresh(entry) {
		if !entry.Brief {
			r.last.Store(entry)
		}
		return l.publish(ctx, entry.Index, false)
	}
	if entry, err = l.index(ctx, key, cmp.Or(entry, &cache.Entry{})); err != nil {
		return nil, err
	}
	// What was left out may come back with no change to the key.
	if l.storeErr == nil && l.dangling == nil {
		entry.Key = key
	}
	history, err := l.publish(ctx, entry.Index, false)
	if cacheable && l.memo != nil {
		entry.Labels = l.memo()
	}
	if r.last.Store(entry); err == nil && cacheable {
		name := l.identity
		if entry.Extra != (build.Line{}) {
			name += cache.Aside
		}
		// A cache that cannot be written costs only speed.
		_ = cache.Write(opts.CacheDir, name, entry)
	}
	return history, err
}

// key sums up everything besides commits and the tip that an index is derived from.
func (l *loader) key() (key cache.Key) {
	edge := slices.SortedFunc(maps.Keys(l.shallow), func(a, b model.Hash) int { return bytes.Compare(a[:], b[:]) })
	// Only in a partial clone can new packs hold something of the commits that were there.
	packs := l.packs
	if !l.Partial {
		packs = ""
	}
	key.Rows = sha256.Sum256(fmt.Appendf(nil, "%#v %q %#v %q %t %q %q %v", l.lines, l.mailmap, l.rules, l.Remote, l.Partial, packs, l.pullsVersion, edge))
	var refs []byte
	for _, ref := range append(l.named(tagPrefix), l.branches()...) {
		h := l.refs[ref]
		refs = append(append(append(refs, ref...), 0), h[:]...)
	}
	key.Refs = sha256.Sum256(append(refs, l.packs...))
	return key
}

// covers reports whether indexing for this tip would give the entry's index.
func (l *loader) covers(e *cache.Entry) bool {
	if e.Extra != (build.Line{}) {
		return e.Extra == l.tipLine()
	}
	return l.span.tip == model.Hash{} || onLines(e.Index.Graph, l.lines, l.span.tip)
}

func (l *loader) tipLine() build.Line { return build.Line{Name: l.span.tipName, Tip: l.span.tip} }

func onLines(g *model.Graph, lines []build.Line, h model.Hash) bool {
	want := g.Find(h)
	return want != model.NoCommit && slices.ContainsFunc(lines, func(line build.Line) bool {
		id := g.Find(line.Tip)
		for id > want && !g.Commits[id].Spine {
			id = g.Commits[id].FirstParent()
		}
		return id == want || id > want && g.Commits[want].Spine
	})
}

// publish selects the range from an index, and hands it over.
func (l *loader) publish(ctx context.Context, x *model.Index, partial bool) (*model.Snapshot, error) {
	excluded, err := l.walker.frontier(ctx, x.Graph, l.span.base)
	if err != nil {
		return nil, err
	}
	noticed := *x
	noticed.Notices = slices.Concat(l.span.notices, l.cloneNotices(), x.Notices)
	if len(l.rules.ReleaseTags) > 0 && len(x.Releases) > 0 && !slices.ContainsFunc(x.Releases, func(tag model.Tag) bool { return !tag.Part }) {
		noticed.Notices = append(noticed.Notices, "the release_tags setting matches no tag, so no merge has a first release; see `git tag`")
	}
	h := model.NewSnapshot(model.Snapshot{
		Index: &noticed, Repo: l.name, Range: l.span.name, Tip: l.span.tip, Partial: partial,
		Rows: x.Select(x.Graph.Find(l.span.tip), excluded), Refs: l.snapshotRefs(x.Graph),
	})
	if l.opts.Publish != nil {
		l.opts.Publish(h)
	}
	return h, nil
}

func (l *loader) report(p model.Progress) {
	if l.opts.Progress != nil {
		l.opts.Progress(p)
	}
}

func (l *loader) cloneNotices() (notices []string) {
	if len(l.shallow) > 0 {
		notices = append(notices, "this is a shallow clone, so older merges are missing; `git fetch --unshallow` gets them")
	}
	notices = append(notices, l.refNotices()...)
	notices = append(notices, danglingNotice(l.dangling, l.danglingCause)...)
	if l.skippedPack != nil {
		notices = append(notices, fmt.Sprintf("a pack is left out: %v", l.skippedPack))
	}
	if l.storeErr != nil {
		notices = append(notices, fmt.Sprintf("what was synced is left out: %v", l.storeErr))
	}
	if l.Unread != nil {
		notices = append(notices, fmt.Sprintf("links may be missing, because git's config could not be read: %v", l.Unread))
	}
	return notices
}
