package record_test

import (
	"slices"
	"testing"

	"mergelog/model"
	"mergelog/model/internal/story"
	"mergelog/model/record"
)

func TestARenameIsTwoFilesInTheOrderOfTheirPaths(t *testing.T) {
	s := story.New()
	s.Merge(1, "wren/a", "Move the kiln")
	h := s.Snapshot()
	got := record.NewDetail(model.Item{Snapshot: h, Row: h.Rows[0]}, model.Change{Files: []model.File{
		{Path: "b", Status: model.Modified},
		{Path: "c", Status: model.Added, RenamedFrom: "a"},
	}}, nil).Files
	want := []record.File{
		{Path: "a", Status: model.Deleted, RenamedTo: "c"},
		{Path: "b", Status: model.Modified},
		{Path: "c", Status: model.Added, RenamedFrom: "a"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
