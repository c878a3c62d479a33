package load

import (
	"cmp"
	"slices"
	"strings"

	"mergelog/gitsrc"
	"mergelog/model"
	"mergelog/model/build"
	"mergelog/model/config"
	"mergelog/model/text"
)

// allBranches returns the remote-tracking branches, then the local ones.
func allBranches(s *gitsrc.State) (all []namedTip) {
	for _, ref := range s.Named(gitsrc.RemotePrefix, gitsrc.BranchPrefix) {
		all = append(all, namedTip{s.BranchName(ref), s.Refs[ref]})
	}
	return all
}

// indexedBranches returns the branches that get rows. The default branch is among
// them even when it is not checked out, since that is where a backport's source is.
// HEAD comes last, so that a topic does not lend its name to what it was branched from.
func indexedBranches(s *gitsrc.State, all []namedTip, rules config.Rules) []build.Branch {
	defaults := defaultBranch(s)
	branches := defaults
	for _, branch := range releaseBranches(all, rules) {
		if defaults == nil || branch.name != defaults[0].Name {
			branches = append(branches, build.Branch{Name: branch.name, Tip: branch.tip, Release: true})
		}
	}
	return append(branches, existing(s, s.HeadName(), "HEAD")...)
}

// defaultBranch returns each copy of the default branch, or else HEAD.
func defaultBranch(s *gitsrc.State) []build.Branch {
	head := s.HeadName()
	names := []string{s.BranchName(s.Targets[gitsrc.RemotePrefix+"origin/HEAD"]), "main", "master"}
	if head == "master" {
		names[1] = head
	}
	for _, name := range names {
		if name == head {
			break
		}
		copies := existing(s, name, gitsrc.RemotePrefix+"upstream/"+name, gitsrc.RemotePrefix+"origin/"+name, gitsrc.BranchPrefix+name)
		if copies != nil {
			return copies
		}
	}
	return existing(s, head, "HEAD")
}

// existing returns a branch of that name for each of the refs that exists.
func existing(s *gitsrc.State, name string, refs ...string) (branches []build.Branch) {
	for _, ref := range refs {
		if tip, ok := s.Refs[ref]; ok {
			branches = append(branches, build.Branch{Name: name, Tip: tip})
		}
	}
	return branches
}

var (
	// aboutReleasing matches a topic branch that the default globs take for a release's, such as release-notes-typo.
	aboutReleasing = text.Pattern(`^(?:release|stable)-(?:notes|[^\d-]*-\D*)$`)
	// wordAndVersion matches rust-1.80.0, and captures "rust-".
	wordAndVersion = text.Pattern(`^([A-Za-z]+[-_/]v?)\d+(?:\.[\dx]+)+$`)
)

// minSeries is how many branches must share a word before their versions to be taken
// for release branches. rust-1.78.0 to rust-1.80.0 are; a lone go-1.22 is a topic.
const minSeries = 3

// releaseBranches returns the branches whose names say that they take backports, sorted by name.
func releaseBranches(all []namedTip, rules config.Rules) (found []namedTip) {
	series := map[string]map[string]bool{}
	wordOf := map[string]string{}
	for _, branch := range all {
		if parts := wordAndVersion().FindStringSubmatch(branch.name); parts != nil {
			word := parts[1]
			if series[word] == nil {
				series[word] = map[string]bool{}
			}
			series[word][branch.name], wordOf[branch.name] = true, word
		}
	}
	for _, branch := range all {
		isRelease := rules.IsReleaseBranch(branch.name)
		if rules.ReleaseBranches == nil {
			inSeries := len(series[wordOf[branch.name]]) >= minSeries
			isRelease = (isRelease || inSeries) && !aboutReleasing().MatchString(branch.name)
		}
		if isRelease {
			found = append(found, branch)
		}
	}
	slices.SortStableFunc(found, func(a, b namedTip) int { return strings.Compare(a.name, b.name) })
	return found
}

const (
	// maxOffBranch is the most commits that a release may lie off the known branches.
	// A patch release lies dozens off; one that lies further is of a history since rewritten.
	maxOffBranch = 1000
	// maxPastTag is the most commits that a release's branch may have gained since the release.
	maxPastTag = 200
)

// strayReleases returns the project's releases that no branch holds, but for those that a
// newer one of them holds. held marks the commits of the branches and of these releases.
func strayReleases(h *history, releases []model.Tag) (strays []model.Tag, held []bool) {
	g := h.graph
	var tips []model.CommitID
	for _, branch := range h.branches {
		if branch.Release || branch.Name == h.branches[0].Name {
			tips = append(tips, g.Find(branch.Tip))
		}
	}
	held = g.Ancestors(tips...)
	for _, tag := range slices.Backward(releases) {
		var own []model.CommitID
		id := g.Find(tag.Commit)
		for ; id != model.NoCommit && !held[id] && len(own) < maxOffBranch; id = g.Commits[id].FirstParent() {
			own = append(own, id)
		}
		joinsBranch := id != model.NoCommit && held[id]
		if !tag.Part && own != nil && joinsBranch {
			strays = append(strays, tag)
			for _, id := range own {
				held[id] = true
			}
		}
	}
	return strays, held
}

// branchesOfStrayReleases returns a branch for each release that no indexed one
// holds: the branch that goes on from it, or the tag itself where that is gone.
func (j *job) branchesOfStrayReleases(h *history, releases []model.Tag) (branches []build.Branch) {
	strays, held := strayReleases(h, releases)
	if strays == nil {
		return nil
	}
	type candidate struct {
		namedTip
		steps int
	}
	best := map[model.Hash]candidate{}
	for _, branch := range j.allBranches {
		start, steps := h.walkBackTo(held, branch.tip)
		// A topic that was begun at a release has a longer name than the release's own branch.
		rival, contested := best[start]
		if !contested || cmp.Or(len(branch.name)-len(rival.name), rival.steps-steps) < 0 {
			best[start] = candidate{branch, steps}
		}
	}
	for _, tag := range strays {
		branch := cmp.Or(best[tag.Commit].namedTip, namedTip{tag.Name, tag.Commit})
		branches = append(branches, build.Branch{Name: branch.name, Tip: branch.tip, Release: true})
	}
	return branches
}

// walkBackTo follows first parents from a tip to a held commit, for at most maxPastTag steps.
func (h *history) walkBackTo(held []bool, tip model.Hash) (end model.Hash, steps int) {
	for ; steps < maxPastTag; steps++ {
		if id := h.graph.Find(tip); id != model.NoCommit && held[id] {
			break
		}
		// A branch that cannot be read is no release branch, and is no reason to fail.
		c, err := h.objects.Commit(tip)
		if err != nil || len(c.ParentHashes) == 0 {
			break
		}
		tip = c.ParentHashes[0]
	}
	return tip, steps
}
