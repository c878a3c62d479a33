package load

import (
	"strings"
	"testing"

	"mergelog/gitsrc"
	"mergelog/model/config"
)

func TestRefsAreRankedForPicking(t *testing.T) {
	r := project(t).Clone()
	for branch := range strings.FieldsSeq("aardvark release-1.9 release-1.10") {
		r.Git("branch", branch)
	}
	for tag := range strings.FieldsSeq("api/v3.0.0 nightly v1.9.0 v1.10.0-rc.2 v1.10.0-rc.10 v1.10.0 v1.10.0-alpha.1 v1.10.1") {
		r.Git("tag", tag)
	}
	r.Git("switch", "aardvark")
	repo, err := gitsrc.Open(r.Dir)
	r.Check(err)
	refs, err := New(repo).Refs(config.Rules{})
	r.Check(err)
	expect(t, strings.Join(refs, " "), "main origin/main release-1.10 release-1.9 origin/release-1.0 "+
		"v1.10.1 v1.10.0 v1.10.0-rc.10 v1.10.0-rc.2 v1.10.0-alpha.1 v1.9.0 v1.0.0 api/v3.0.0 aardvark nightly")
}
