package forge

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"go.etcd.io/bbolt"

	"mergelog/model"
)

// storeFormat names the layout, which docs/dev/sync.md describes. Keys, buckets and
// JSON fields may be added within a format, so long as a store without them still works.
const storeFormat = "1"

var (
	pullsBucket, sightingsBucket, metaBucket = []byte("pulls"), []byte("sightings"), []byte("meta")

	formatKey, placeKey = []byte("format"), []byte("place")
	// versionKey holds a random word that is renewed whenever a record changes.
	versionKey = []byte("version")
	// catalogueKey holds the catalogue that the last sync read, as JSON.
	catalogueKey = []byte("catalogue")
	// eraseKey holds one that is renewed whenever text leaves, until the copies of that text are gone.
	eraseKey = []byte("erase")
)

// tables are the store's buckets, in one transaction. sightings is nil in a store that has never had any.
type tables struct{ meta, pulls, sightings *bbolt.Bucket }

// sighting is what the sync knows of a listed pull request, merged or not, besides its record.
type sighting struct {
	// Lap is the last one in which it was listed, and Updated its time of change then.
	Lap     int64 `json:"lap"`
	Updated int64 `json:"updated,omitempty"`
	// Account and Imported are as in entry.
	Account  string `json:"account,omitempty"`
	Imported bool   `json:"imported,omitempty"`
	// Detailed is the Unix time at which its details were read, and Due is true if they must be read now.
	Detailed int64 `json:"detailed,omitempty"`
	Due      bool  `json:"due,omitempty"`
}

func isBlank(tx *bbolt.Tx) bool {
	first, _ := tx.Cursor().First()
	return first == nil
}

func withTables(tx *bbolt.Tx, use func(tables) error) error {
	if tx.Writable() && isBlank(tx) {
		if err := createTables(tx); err != nil {
			return err
		}
	}
	t := tables{tx.Bucket(metaBucket), tx.Bucket(pullsBucket), tx.Bucket(sightingsBucket)}
	switch {
	case t.meta == nil || t.meta.Get(formatKey) == nil:
		return errDamaged
	case string(t.meta.Get(formatKey)) != storeFormat:
		return errNewer
	case t.pulls == nil:
		return errDamaged
	}
	if tx.Writable() {
		var err error
		t.sightings, err = tx.CreateBucketIfNotExists(sightingsBucket)
		if err != nil {
			return err
		}
		// Numbers arrive in runs, so the usual half-full pages would stay half empty.
		t.pulls.FillPercent = 0.9
	}
	return use(t)
}

func createTables(tx *bbolt.Tx) error {
	meta, err := tx.CreateBucket(metaBucket)
	if err != nil {
		return err
	}
	_, err = tx.CreateBucket(pullsBucket)
	return errors.Join(err, meta.Put(formatKey, []byte(storeFormat)))
}

func (t tables) place() (at place, err error) {
	if value := t.meta.Get(placeKey); value != nil && json.Unmarshal(value, &at) != nil {
		return at, errDamaged
	}
	return at, nil
}

// get takes a damaged record for a missing one, which a sync then replaces.
func (t tables) get(number int) (model.Pull, bool) {
	p, err := decodePull(t.pulls.Get(key(number)))
	return p, err == nil
}

// put reports whether the record was new or different.
func (t tables) put(p model.Pull) (changed bool, err error) {
	stored, value := t.pulls.Get(key(p.Number)), encodePull(p)
	if bytes.Equal(stored, value) {
		return false, nil
	}
	// The bucket's sequence counts its records.
	if stored == nil {
		err = t.pulls.SetSequence(t.pulls.Sequence() + 1)
	} else if old, ok := t.get(p.Number); !ok || losesText(old, p) {
		err = t.renew(eraseKey)
	}
	return true, errors.Join(err, t.pulls.Put(key(p.Number), value), t.renew(versionKey))
}

// remove deletes a record that is stored.
func (t tables) remove(number int) error {
	return errors.Join(t.pulls.Delete(key(number)), t.pulls.SetSequence(t.pulls.Sequence()-1), t.renew(versionKey), t.renew(eraseKey))
}

func (t tables) renew(name []byte) error { return t.meta.Put(name, []byte(rand.Text())) }

// losesText reports whether some words of a record are not in its replacement.
func losesText(old, now model.Pull) bool {
	words := func(p model.Pull) []string {
		return slices.Concat([]string{p.Title, p.Body, p.Login, p.Milestone, p.Branch, p.HeadSubject}, p.Labels, p.Fixes, p.Reviewers)
	}
	kept := strings.Join(words(now), "\x00")
	return slices.ContainsFunc(words(old), func(s string) bool { return !strings.Contains(kept, s) })
}

// sighting is zero for a pull request that has not been listed. One that is damaged is as good as that.
func (t tables) sighting(number int) (seen sighting) {
	if t.sightings != nil {
		_ = json.Unmarshal(t.sightings.Get(key(number)), &seen)
	}
	return seen
}

func (t tables) putSighting(number int, seen sighting) error {
	value, err := json.Marshal(seen)
	if err != nil || bytes.Equal(value, t.sightings.Get(key(number))) {
		return err
	}
	return t.sightings.Put(key(number), value)
}

// sighted returns the numbers whose sightings pass a test, newest first.
func (t tables) sighted(test func(sighting) bool) (numbers []int) {
	if t.sightings == nil {
		return nil
	}
	cursor := t.sightings.Cursor()
	for k, _ := cursor.Last(); k != nil; k, _ = cursor.Prev() {
		if number := numberOf(k); test(t.sighting(number)) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func numberOf(key []byte) int { return int(binary.BigEndian.Uint32(key)) }
