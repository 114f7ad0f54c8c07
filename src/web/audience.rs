//! Whom a route, a page or an asset is for.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// A route or a page needs the token. Nothing of it is on the players' listener.
    GameMaster,
    /// A route's handler checks the key in its path. An asset serves the game master's pages too.
    Player,
}
