// Package quietstart keeps Bubble Tea from querying the terminal before main.
// That query stalls for five seconds where nothing answers it, and discards
// type-ahead. It is skipped when TERM is "dumb".
//
// This package must import nothing but os: that is what makes Go initialise it
// before Bubble Tea.
package quietstart

import "os"

var term, hadTerm = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore puts TERM back. Call it first thing in main.
func Restore() {
	if hadTerm {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
