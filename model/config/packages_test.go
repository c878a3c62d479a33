package config_test

import (
	"fmt"
	"strings"
	"testing"

	"mergelog/model/config"
)

func TestTheUsersPackageWinsOverTheRepositorys(t *testing.T) {
	repository, err := config.ParseRules("r.yaml", []byte("packages:\n  wheel: {path: a}\n  oven: {path: [./crates/oven/, /old], Tags: \"oven-v*\"}\n"))
	if err != nil {
		t.Fatal(err)
	}
	user, err := config.ParseSettings("u.yaml", []byte("packages:\n  Wheel: {path: 'crates\\wheel'}\n"))
	got := fmt.Sprint(user.Over(repository).Packages)
	if want := "[{Wheel [crates/wheel] []} {oven [crates/oven old] [oven-v*]}]"; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestABadPackageNamesItsLine(t *testing.T) {
	for fields, want := range map[string]string{
		"{}": "needs a path or tags", "{dir: a}": "unknown field", "{path: ../a}": "not a folder", "{path: 'crates/*'}": "not a folder", "{tags: '['}": "not a valid glob",
	} {
		_, err := config.ParseRules("r.yaml", []byte("packages:\n  wheel: "+fields+"\n"))
		if err == nil || !strings.HasPrefix(err.Error(), "r.yaml:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", fields, err, want)
		}
	}
}
