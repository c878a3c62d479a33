package gitsrc_test

import (
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"mergelog/gitsrc"
	"mergelog/gitsrc/internal/gittest"
)

func TestGoGitReadsThroughAReader(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", "pkg/dome.go", "park\n")
	r.Git("tag", "--message=One", "v1")
	r.Git("gc")
	objects := open(t, r.Dir).NewReader(gitsrc.SmallCache)
	tag, err := object.GetObject(objects, plumbing.NewHash(r.Git("rev-parse", "v1")))
	r.Check(err)
	commit, err := tag.(*object.Tag).Commit()
	r.Check(err)
	file, err := commit.File("pkg/dome.go")
	r.Check(err)
	if content, err := file.Contents(); content != "park\n" {
		t.Errorf("got %q, %v", content, err)
	}
	if _, err := object.GetBlob(objects, plumbing.Hash{1}); !gitsrc.IsAbsent(err) {
		t.Errorf("an absent object gave %v", err)
	}
	if _, err := objects.SetEncodedObject(objects.NewEncodedObject()); err == nil {
		t.Error("an object was written")
	}
}
