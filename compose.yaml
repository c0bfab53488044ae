# The volume's name starts with this, and would otherwise change with the folder's.
name: calzone

services:
  calzone:
    build: .
    restart: unless-stopped
    ports:
      # Docker goes around the host's firewall, so other computers come through a proxy: see deploy/nginx.conf.
      - "127.0.0.1:7425:7425"
    env_file:
      # For provider keys, TZ and CALZONE_PUBLIC_URL.
      - path: .env
        required: false
    volumes:
      - data:/data
      # A folder to grant, which user 1000 must be able to use:
      #   docker compose exec calzone calzone grant add /mnt/notes --ask
      # - ~/notes:/mnt/notes
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local
      options:
        max-size: 10m
        max-file: "3"

volumes:
  data:
