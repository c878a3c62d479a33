package label_test

import (
	"fmt"
	"testing"

	"mergelog/model/label"
)

var ownerFiles = []label.File{
	{Path: "OWNERS_ALIASES", Data: []byte("\ufeffAliases:\r\n  Dome-Approvers: [wren, kite]\r\n")},
	{Path: "OWNERS", Data: []byte("approvers: [heron]\n")},
	{Path: "dome/OWNERS", Data: []byte("approvers: [dome-approvers]\nreviewers: [lark]\n")},
	{Path: "api/OWNERS", Data: []byte("options: {no_parent_owners: true}\nfilters:\n  '\\.proto$': {reviewers: [tern]}\n")},
	{Path: "gerrit/OWNERS", Data: []byte("# People\nteal@example.com\n")},
	{Path: "CODEOWNERS", Data: []byte("/dome/ @sky/domes @swift\n")},
}

func TestWhoIsNamedForAFile(t *testing.T) {
	for file, want := range map[string]string{
		"dome/a.go":   "[{wren approver} {kite approver} {lark reviewer} {heron approver} {swift code owner}]",
		"api/a.proto": "[{tern reviewer}]",
		"api/a.go":    "[]",
		"gerrit/a.c":  "[{teal@example.com approver} {heron approver}]",
	} {
		if got := fmt.Sprint(label.OwnersOf(label.Input{Ownership: ownerFiles}, []string{file})); got != want {
			t.Errorf("%s: got %s", file, got)
		}
	}
}

func FuzzOwnersAliases(f *testing.F) {
	f.Add(ownerFiles[0].Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		files := []label.File{{Path: "OWNERS_ALIASES", Data: data}, {Path: "OWNERS", Data: []byte("approvers: [dome-approvers]\n")}}
		for _, owner := range label.OwnersOf(label.Input{Ownership: files}, []string{"a"}) {
			if owner.Role != label.Approver {
				t.Errorf("got %v", owner)
			}
		}
	})
}
