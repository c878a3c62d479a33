package people

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

type likeness uint8

const (
	unlike likeness = iota
	loosely
	exactly
)

// minTellingLetters is the shortest part of a name that says something about a login.
// In clippy, the login koic is just enough like its owner's first name, Koichi.
const minTellingLetters = 4

// maxComparedAccounts bounds how many of one person's accounts each login is compared with. People
// have a dozen at most, but a build agent may sign with a new address for every pull request.
const maxComparedAccounts = 32

// comparedAccounts returns a person's busiest accounts, and those that have to do with the login.
func (l *login) comparedAccounts(p *person) []*account {
	if len(p.accounts) <= maxComparedAccounts {
		return p.accounts
	}
	accounts := slices.Clone(p.accounts[:maxComparedAccounts])
	if own := l.shares[p]; own != nil {
		accounts = append(accounts, own.accounts[:min(len(own.accounts), maxComparedAccounts)]...)
	}
	if l.owner != nil && l.owner.person == p {
		accounts = append(accounts, l.owner)
	}
	return accounts
}

// resembles compares a login with a person's names and mailboxes.
func (l *login) resembles(p *person) (best likeness) {
	overlaps := func(word string) bool {
		isTelling := min(len(word), len(l.squeezed)) >= minTellingLetters
		return isTelling && (strings.Contains(l.squeezed, word) || strings.Contains(word, l.squeezed))
	}
	for _, a := range l.comparedAccounts(p) {
		for _, name := range a.names {
			if l.squeezed == a.mailbox || l.squeezed == strings.Join(name, "") || strings.EqualFold(a.noReplyLogin, l.spelling) {
				return exactly
			}
			ownsDomain := a.domain == l.squeezed && isPersonalMailbox(a.mailbox, name)
			if ownsDomain || overlaps(a.mailbox) || slices.ContainsFunc(name, overlaps) {
				best = loosely
			}
		}
	}
	return best
}

// isPersonalMailbox reports whether a mailbox is one that people choose at a domain of their own: initials, "me", "mail" or a first name.
func isPersonalMailbox(mailbox string, name []string) bool {
	const maxInitials = 3
	return len(mailbox) <= maxInitials || mailbox == "mail" || len(name) > 0 && mailbox == name[0]
}

func (d *Directory) isSharedDomain(domain string) bool { return len(d.domains[domain]) > 1 }

// isNamedForEmployer reports whether a login is the mail domain of several people, or of a writer
// whose mailbox there has their surname. Only the first word need match, as in helm's newrelic-forks.
func (d *Directory) isNamedForEmployer(l *login, writer *person) bool {
	firstWord, _, _ := strings.Cut(strings.ToLower(l.spelling), "-")
	if d.isSharedDomain(l.squeezed) || d.isSharedDomain(firstWord) {
		return true
	}
	name := wordsOf(writer.name)
	return len(name) > 1 && slices.ContainsFunc(l.comparedAccounts(writer), func(a *account) bool {
		return a.domain == l.squeezed && strings.Contains(a.mailbox, name[len(name)-1])
	})
}

// domainOf returns the name under which an address's domain is registered.
func domainOf(address string) string {
	_, host, _ := strings.Cut(address, "@")
	domain, _ := publicsuffix.EffectiveTLDPlusOne(host)
	domain, _, _ = strings.Cut(domain, ".")
	return squeeze(domain)
}

// maxAccountsOfOne is how many accounts can write in a fork that is still one person's.
// In Kubernetes, five accounts write in the fork of kargakis.
const maxAccountsOfOne = 6

// joinNamesakes takes people who write in one fork under like names to be one person.
func joinNamesakes(sightings []Sighting, writers []*account, home string) {
	inFork := map[string][]*account{}
	for i, s := range sightings {
		fork := strings.ToLower(s.Login)
		isOwnWorkInFork := fork != "" && fork != home && s.Alone && !s.Carried
		known := inFork[fork]
		if isOwnWorkInFork && len(known) <= maxAccountsOfOne && !slices.Contains(known, writers[i]) {
			inFork[fork] = append(known, writers[i])
		}
	}
	for _, fork := range slices.Sorted(maps.Keys(inFork)) {
		accounts := inFork[fork]
		if len(accounts) > maxAccountsOfOne {
			continue
		}
		for i, a := range accounts {
			for _, b := range accounts[:i] {
				if a.person != b.person && areAlike(wordsOf(a.person.name), wordsOf(b.person.name)) {
					b.person.absorb(a.person)
				}
			}
		}
	}
}

// areAlike reports whether two names can be one person's, as Dan Lark, Daniel Lark, Lark and larkdan can.
func areAlike(short, long []string) bool {
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(short) == 0 {
		return false
	}
	isCutShort := !slices.ContainsFunc(short, func(word string) bool { return !slices.Contains(long, word) })
	if len(short) == 1 {
		isRunTogether := len(long) > 1 && !slices.ContainsFunc(long, func(word string) bool { return !strings.Contains(short[0], word) })
		return isCutShort || isRunTogether
	}
	sameSurnameAndInitial := short[len(short)-1] == long[len(long)-1] && short[0][0] == long[0][0]
	return isCutShort || sameSurnameAndInitial
}

func squeeze(s string) string { return strings.Join(wordsOf(s), "") }
