package load

import (
	"errors"
	"slices"
	"testing"

	"mergelog/model"
)

// brokenStore fails at its version, or else at its records.
type brokenStore struct{ version string }

var errTorn = errors.New("it is torn")

func (brokenStore) Notice() string { return "" }
func (s brokenStore) Version() (string, error) {
	if s.version == "" {
		return "", errTorn
	}
	return s.version, nil
}

func (brokenStore) All() ([]model.Pull, error) { return nil, errTorn }

func TestAStoreThatCannotBeReadGetsANoticeEachTime(t *testing.T) {
	r, cache := project(t), t.TempDir()
	rows := len(load(t, r.Dir, Options{CacheDir: cache}).Rows)
	for _, store := range []brokenStore{{}, {"1"}, {"1"}, {}} {
		h := load(t, r.Dir, Options{CacheDir: cache, Pulls: store})
		if !slices.Contains(h.Notices, "what was synced is left out: it is torn") || len(h.Rows) != rows {
			t.Errorf("version %q: %d rows, and notices %q", store.version, len(h.Rows), h.Notices)
		}
	}
}
