package load

import (
	"slices"

	"mergelog/gitsrc/internal/cache"
	"mergelog/model"
	"mergelog/model/build"
)

// ClearCache removes every repository's cache from dir, and returns the bytes freed.
func ClearCache(dir string) (int64, error) { return cache.Clear(dir) }

// CacheSize is the size in bytes of this repository's index in dir, or 0 where a load would have to start from nothing.
func (l *Loader) CacheSize(dir string) int64 {
	if dir == "" || l.repo.GitDir() == "" {
		return 0
	}
	return cache.Size(dir, l.repo.GitDir())
}

func (p *plan) usesCache() bool { return p.opts.CacheDir != "" && p.repo.GitDir() != "" }

// bestEntry returns the earlier result that spares the most work, or nil. It prefers last, which is in memory.
func (p *plan) bestEntry(key cache.Key, last *cache.Entry) *cache.Entry {
	if !p.usesCache() {
		return last
	}
	usual := last
	if usual == nil {
		usual = p.readUsualEntry(key)
	}
	holdsTip := usual != nil && len(offBranches(usual.Index.Graph, p.inputs.branches, p.ends())) == 0
	if p.opts.Range == "" || holdsTip || p.isAnsweredBy(key, usual) {
		return usual
	}
	offBranch := cache.Read(p.opts.CacheDir, p.repo.GitDir()+cache.OffBranch, cache.Need{Key: key})
	if usual == nil || p.isAnsweredBy(key, offBranch) {
		return offBranch
	}
	return usual
}

// readUsualEntry leaves out what the caller will not look at, unless the entry must be brought up to date.
func (p *plan) readUsualEntry(key cache.Key) *cache.Entry {
	entry := cache.Read(p.opts.CacheDir, p.repo.GitDir(), cache.Need{Key: key, NoText: p.opts.NoText, NoPaths: p.opts.NoPaths})
	if entry == nil || !entry.Brief || p.isAnsweredBy(key, entry) {
		return entry
	}
	return cache.Read(p.opts.CacheDir, p.repo.GitDir(), cache.Need{Key: key})
}

// isAnsweredBy reports whether carrying out the plan would give the entry's index.
func (p *plan) isAnsweredBy(key cache.Key, entry *cache.Entry) bool {
	return entry != nil && entry.Key == key && slices.Equal(entry.OffBranch, offBranches(entry.Index.Graph, p.inputs.branches, p.ends()))
}

// offBranches returns the ends that none of the branches holds.
func offBranches(g *model.Graph, branches, ends []build.Branch) (off []build.Branch) {
	for _, end := range ends {
		if !isOnBranches(g, branches, end.Tip) {
			off = append(off, end)
		}
	}
	return off
}

// isOnBranches reports whether a commit is among the first parents of some branch. The tip of an empty repository is.
func isOnBranches(g *model.Graph, branches []build.Branch, h model.Hash) bool {
	want := g.Find(h)
	if want == model.NoCommit {
		return h == model.Hash{}
	}
	return slices.ContainsFunc(branches, func(branch build.Branch) bool {
		id := g.Find(branch.Tip)
		for id > want && !g.Commits[id].Spine {
			id = g.Commits[id].FirstParent()
		}
		return id == want || id > want && g.Commits[want].Spine
	})
}

// store gives the result its key, and writes it to the cache if there is one.
func (p *plan) store(key cache.Key, result *derived) *cache.Entry {
	entry := result.Entry
	entry.Key = key
	if !p.gaps.isEmpty() {
		// What was left out may come back with no change to the inputs, so no key may match.
		entry.Key = cache.Key{}
	}
	if !p.usesCache() {
		return &entry
	}
	if result.ownLabels != nil {
		entry.Labels = result.ownLabels.Memo(entry.Index.Labels)
	}
	name := p.repo.GitDir()
	if len(entry.OffBranch) > 0 {
		name += cache.OffBranch
	}
	// A cache that cannot be written costs only speed.
	_ = cache.Write(p.opts.CacheDir, name, &entry)
	return &entry
}
