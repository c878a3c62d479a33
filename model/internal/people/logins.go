package people

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Sighting is one pull request, with where it came from and who wrote it.
type Sighting struct {
	// Login owns the branch that was merged. It is empty where the message names none.
	Login string
	// Opened is true where Login is known to have opened the pull request.
	Opened bool
	Writer Signature
	// Alone is true where Writer wrote every commit. Carried is true where the
	// commits may well be someone else's, as a backport's are.
	Alone, Carried bool
}

type login struct {
	spelling, squeezed string
	// owner is nil for an organisation, and where the history does not show whose it is.
	owner *account
	// rows counts its pull requests, and shares divides them among their writers.
	rows   int
	shares map[*person]*share
	// common is true where several people push to its branches; corporate where it is its writers' mail domain.
	common, corporate bool
	opened            bool
}

// share is what one person wrote of a login's pull requests.
type share struct {
	accounts    []*account
	rows, alone int
	// last is the position of the latest among all sightings.
	last     int
	likeness likeness
}

const (
	// steady is how many pull requests show a habit rather than an accident.
	steady = 3
	// A person who wrote more than this many pull requests for each from a login may only have been carried by it.
	maxElsewhere = 5
)

func (d *Directory) login(spelling string) *login {
	key := strings.ToLower(spelling)
	if d.logins[key] == nil {
		d.logins[key] = &login{squeezed: squeeze(spelling), shares: map[*person]*share{}}
	}
	d.logins[key].spelling = spelling
	return d.logins[key]
}

// Learn settles whose each login is, from every pull request, oldest first.
// home is the login that owns the repository, in lower case.
func (d *Directory) Learn(sightings []Sighting, home string) {
	d.joinNamesakes(sightings, home)
	// best holds the evidence for each account's login so far.
	best := map[*account]share{}
	offer := func(a *account, l *login, evidence share) {
		// Of two steady logins, the later is the same account renamed.
		evidence.likeness = l.resembles(a.person)
		if have := best[a]; cmp.Or(min(evidence.rows, steady)-min(have.rows, steady), cmp.Compare(evidence.likeness, have.likeness), evidence.last-have.last) > 0 {
			a.login, best[a] = l, evidence
		}
	}
	for _, a := range d.byAddress {
		if a.hosted != "" {
			l := d.logins[strings.ToLower(a.hosted)]
			if l == nil || a.address < l.owner.address {
				l = d.login(a.hosted)
				l.owner = a
			}
			offer(a, l, share{rows: steady})
		}
	}
	for i, s := range sightings {
		d.count(s, i+1, strings.EqualFold(s.Login, home) && !s.Opened)
	}
	for _, key := range slices.Sorted(maps.Keys(d.logins)) {
		l := d.logins[key]
		if own := d.judge(l, key == home); own != nil {
			l.owner = own.accounts[0]
			for _, a := range own.accounts {
				if a.hosted == "" || own.rows >= steady && !l.common && l.resembles(a.person) != unlike {
					offer(a, l, *own)
				}
			}
		}
	}
	for _, a := range d.accounts {
		a.person.spreadLogin()
	}
}

func (d *Directory) count(s Sighting, position int, fromHome bool) {
	a := d.accounts[s.Writer]
	p := a.person
	if !s.Carried {
		p.rows++
	}
	if s.Login == "" {
		return
	}
	l := d.login(s.Login)
	if l.opened = l.opened || s.Opened; s.Carried && l.resembles(p) != exactly {
		return
	}
	if l.shares[p] == nil {
		l.shares[p], p.logins = &share{}, p.logins+1
	}
	own := l.shares[p]
	if l.rows, own.rows, own.last = l.rows+1, own.rows+1, position; s.Alone {
		own.alone++
	}
	if !slices.Contains(own.accounts, a) {
		own.accounts = append(own.accounts, a)
	}
	if fromHome {
		p.atHome++
	} else {
		p.forked++
	}
}

// judge returns the share of the person whose login it is, if the history proves one.
func (d *Directory) judge(l *login, isHome bool) *share {
	var top, namesake *person
	writers, alone := 0, 0
	ahead := func(p, other *person) bool {
		return other == nil || cmp.Or(l.shares[p].rows-l.shares[other].rows, l.shares[p].last-l.shares[other].last) > 0
	}
	for p, s := range l.shares {
		if writers, alone = writers+min(1, s.alone), alone+s.alone; ahead(p, top) {
			top = p
		}
		if l.resembles(p) == exactly && ahead(p, namesake) {
			namesake = p
		}
	}
	if l.common = isHome; top == nil {
		return nil
	}
	own := l.shares[cmp.Or(namesake, top)]
	l.common = isHome || !l.opened && writers >= steady && alone-own.alone >= steady && (alone-own.alone)*5 > alone
	switch most := own.rows*2 > l.rows; {
	case namesake != nil:
		return own
	case l.owner != nil:
		// Its noreply address has already said whose it is.
		if l.owner.person == top {
			return own
		}
		return nil
	case most && l.resembles(top) == loosely && len(d.domains[l.squeezed]) < 2:
		return own
	case !l.opened && d.isCompany(l, top):
		l.corporate = true
		return nil
	case l.common && !l.opened || own.rows*3 < l.rows*2 || own.alone == 0 && own.rows < steady:
		return nil
	case own.rows == 1 && top.atHome > 0 && !l.opened:
		// Someone who can push here has no need of a fork.
		return nil
	case (own.rows*2 > top.forked || own.rows >= steady && top.logins <= steady+1) && (own.rows >= steady || top.rows <= own.rows*maxElsewhere || l.opened && own.rows == top.forked && own.rows > 1):
		return own
	}
	return nil
}

// spreadLogin gives a person's other accounts their login, unless two people share the name.
func (p *person) spreadLogin() {
	var only *login
	for _, a := range p.accounts {
		if a.login != nil && only != nil && a.login != only {
			return
		}
		only = cmp.Or(only, a.login)
	}
	for _, a := range p.accounts {
		a.login = only
	}
}

// Author returns whom to credit with a pull request.
func (d *Directory) Author(s Sighting) Identity {
	if s.Login == "" {
		return d.Identify(s.Writer)
	}
	l, writer := d.logins[strings.ToLower(s.Login)], d.accounts[s.Writer]
	switch p := writer.person; {
	case l.common && !s.Opened:
	case l.owner != nil:
		// An account that was renamed goes by its present login.
		if now := l.owner.login; !s.Opened && now != nil && now != l && now.resembles(l.owner.person) != unlike {
			l = now
		}
		return Identity{l.spelling, l.owner.person.name}
	case s.Opened || IsBot(s.Login):
		return Identity{Login: l.spelling}
	case l.corporate || len(l.shares) > 1:
	case !s.Alone || s.Carried || l.rows < 2 || p.logins > steady || writer.login == nil && p.rows <= 2*p.forked:
		// Someone may have sent in another's commit. More than once, it is rather their employer's fork, or their old login.
		return Identity{Login: l.spelling}
	}
	return d.Identify(s.Writer)
}
