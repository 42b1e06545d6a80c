/* Preloaded into the tests' servers, which have no option for it: what would listen on every
 * interface listens on loopback. */
#include <netinet/in.h>
#include <sys/syscall.h>
#include <unistd.h>

int
bind (int fd, const struct sockaddr *addr, socklen_t len)
{
  struct sockaddr_in local;

  if (addr->sa_family == AF_INET && len >= sizeof local)
    {
      local = *(const struct sockaddr_in *)addr;
      if (local.sin_addr.s_addr == htonl (INADDR_ANY))
        local.sin_addr.s_addr = htonl (INADDR_LOOPBACK);
      return syscall (SYS_bind, fd, &local, sizeof local);
    }
  return syscall (SYS_bind, fd, addr, len);
}
