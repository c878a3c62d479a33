package workspace

import "testing"

func FuzzVisit(f *testing.F) {
	f.Add(`{"format":1,"closed":5,"tips":[{"branch":"main","commit":"991dcdef6b4ab7ac521c16ac956fc328515d28d7"}]}`)
	f.Add(`{"format":1,"tips":[{"commit":"99"}]}`)
	f.Add(`{"format":2}`)
	f.Fuzz(func(t *testing.T, data string) {
		if visit, err := parseVisit([]byte(data)); (visit == nil) == (err == nil) {
			t.Errorf("got %v and %v", visit, err)
		}
	})
}
