package gitsrc

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"mergelog/gitsrc/internal/gitdir"
	"mergelog/model"
	"mergelog/model/text"
)

// The prefixes of the full names of refs.
const (
	BranchPrefix = "refs/heads/"
	RemotePrefix = "refs/remotes/"
	TagPrefix    = "refs/tags/"
)

// maxSymbolic is the longest chain of symbolic refs that git follows.
const maxSymbolic = 5

// State is a repository's refs and config at one moment. It never changes.
type State struct {
	gitdir.Config
	// Refs holds HEAD and full names. A symbolic ref is also in Targets.
	Refs    map[string]model.Hash
	Targets map[string]string
	// Shallow holds the commits whose parents the clone leaves out.
	Shallow map[model.Hash]bool
	// Packs changes whenever packed objects may have come or gone.
	Packs string

	// broken holds the file of each ref that cannot be read.
	broken map[string]string
	// grafts is the file that holds some, and skippedPack is why a pack is not in use.
	grafts      string
	skippedPack error
}

// follow returns the ref that a chain of symbolic refs ends at.
func (s *State) follow(ref string) string {
	for hops := 0; s.Targets[ref] != "" && hops < maxSymbolic; hops++ {
		ref = s.Targets[ref]
	}
	return ref
}

func (s *State) followTargets() {
	for name, target := range s.Targets {
		if h, ok := s.Refs[s.follow(target)]; ok {
			s.Refs[name] = h
		}
	}
}

// Named returns the refs under each prefix in turn, sorted, without the symbolic ones.
func (s *State) Named(prefixes ...string) (names []string) {
	for _, prefix := range prefixes {
		start := len(names)
		for name := range s.Refs {
			if strings.HasPrefix(name, prefix) && s.Targets[name] == "" {
				names = append(names, name)
			}
		}
		slices.Sort(names[start:])
	}
	return names
}

// BranchName returns "topic" for both refs/heads/topic and refs/remotes/origin/topic.
func (s *State) BranchName(ref string) string {
	rest, remote := strings.CutPrefix(ref, RemotePrefix)
	if !remote {
		return strings.TrimPrefix(ref, BranchPrefix)
	}
	for _, name := range s.Remotes {
		if branch, ok := strings.CutPrefix(rest, name+"/"); ok {
			return branch
		}
	}
	return rest[strings.IndexByte(rest, '/')+1:]
}

// HeadName is the branch that is checked out, or "HEAD" if none is.
func (s *State) HeadName() string {
	return cmp.Or(s.BranchName(s.Targets["HEAD"]), "HEAD")
}

// Candidates returns the refs that a name can mean, in git's order of preference.
func (s *State) Candidates(name string) []string {
	return slices.DeleteFunc(spellings(name), func(ref string) bool {
		_, exists := s.Refs[ref]
		return !exists
	})
}

func spellings(name string) []string {
	return []string{name, "refs/" + name, TagPrefix + name, BranchPrefix + name, RemotePrefix + name, RemotePrefix + name + "/HEAD"}
}

// brokenRef is the error for a name that leads to a ref whose file cannot be read, or nil.
func (s *State) brokenRef(name string) error {
	for _, ref := range spellings(name) {
		ref = s.follow(ref)
		if _, sound := s.Refs[ref]; sound {
			return nil
		}
		if file := s.broken[ref]; file != "" {
			return fmt.Errorf("%s is broken: %s is lost, empty or garbled; write its last commit there (the reflog in .git/logs has it), or delete it and fetch", ref, file)
		}
	}
	return nil
}

// Notices says what is missing or damaged, and what has git show another history.
func (s *State) Notices() (notices []string) {
	if len(s.Shallow) > 0 {
		notices = append(notices, "this is a shallow clone, so older merges are missing; `git fetch --unshallow` gets them")
	}
	if len(s.broken) > 0 {
		first := slices.Min(slices.Collect(maps.Keys(s.broken)))
		notices = append(notices, fmt.Sprintf("left out %s with an empty or garbled file, such as %s; delete it and fetch", text.Count(len(s.broken), "ref"), s.broken[first]))
	}
	if s.usesReplaceRefs() {
		notices = append(notices, "replace refs are ignored: this is the history that `git --no-replace-objects log` shows")
	}
	if s.grafts != "" {
		notices = append(notices, "the grafts in "+s.grafts+" are ignored: commits have the parents that they were made with")
	}
	if s.skippedPack != nil {
		notices = append(notices, fmt.Sprintf("a pack is left out: %v", s.skippedPack))
	}
	if s.Unread != nil {
		notices = append(notices, fmt.Sprintf("links may be missing, because git's config could not be read: %v", s.Unread))
	}
	return notices
}

func (s *State) usesReplaceRefs() bool {
	_, switchedOff := os.LookupEnv("GIT_NO_REPLACE_OBJECTS")
	return !switchedOff && !s.NoReplace && len(s.Named(cmp.Or(os.Getenv("GIT_REPLACE_REF_BASE"), "refs/replace/"))) > 0
}
