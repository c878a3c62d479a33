package load

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"mergelog/gitsrc/internal/pack"
	"mergelog/model/build"
	"mergelog/model/text"
)

// gaps are what a load could not read, and went on without.
type gaps struct {
	// refs are the branches and tags that were left out, the first of them for refsCause.
	refs      []string
	refsCause error
	// pulls says why there are no synced records.
	pulls error
}

func branchLabel(branch build.Branch) string { return "branch " + branch.Name }

func (g *gaps) isEmpty() bool { return g.refs == nil && g.pulls == nil }

func (g *gaps) leaveOut(ref string, cause error) {
	g.refs, g.refsCause = append(g.refs, ref), cmp.Or(g.refsCause, cause)
}

// packDamage is the cause for leaving refs out, where it lies in a pack. That is
// an error wherever it is met, because one pack holds every branch's objects.
func (g *gaps) packDamage() error {
	var corrupt *pack.CorruptError
	if errors.As(g.refsCause, &corrupt) && filepath.Base(filepath.Dir(corrupt.File)) == "pack" {
		return g.refsCause
	}
	return nil
}

func (g *gaps) notices() (notices []string) {
	if len(g.refs) > 0 {
		which := g.refs[0]
		if len(g.refs) > 1 {
			which += " and " + text.Count(len(g.refs)-1, "other ref")
		}
		notices = append(notices, fmt.Sprintf("left out %s, so backports and releases may be missing; delete or fetch it (%v)", which, g.refsCause))
	}
	if g.pulls != nil {
		notices = append(notices, fmt.Sprintf("what was synced is left out: %v", g.pulls))
	}
	return notices
}
